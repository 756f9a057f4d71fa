//! Runs the simulation, and prints what it covered or the first history that breaks a rule.

use std::process::ExitCode;

const USAGE: &str = "Usage: simulation COUNT [FIRST_SEED]";

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|it| it.parse()).collect();
    let (count, first) = match numbers.as_deref() {
        Ok(&[count]) => (count, 0),
        Ok(&[count, first]) => (count, first),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match simulation::simulate(first..first.saturating_add(count)) {
        Ok(_) if count == 1 => print!("{}", simulation::play(first)),
        Ok(tally) => print!("{tally}"),
        Err(violation) => {
            print!("{violation}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
