//! Runs every installed engine on every subject.

fn main() -> std::process::ExitCode {
    elicit_proofs::runner().main()
}
