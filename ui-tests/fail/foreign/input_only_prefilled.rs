use elicit_runtime::elicit;

#[elicit(remote = std::fs::OpenOptions, build = |_| std::fs::File::options(), input_only)]
struct Opening {}

#[elicit(tool)]
fn open(#[elicit(ask, with = Opening, prefill = std::fs::File::options())] _how: std::fs::OpenOptions) {}

fn main() {}
