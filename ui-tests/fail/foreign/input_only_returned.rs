use elicit_runtime::elicit;

#[elicit(remote = std::fs::OpenOptions, build = |_| std::fs::File::options(), input_only)]
struct Opening {}

#[elicit(tool, with = Opening)]
fn options() -> std::fs::OpenOptions {
    std::fs::File::options()
}

fn main() {}
