use elicit_runtime::elicit;

#[elicit(remote = std::fs::OpenOptions, build = |_| std::fs::File::options(), input_only)]
struct Opening {}

#[elicit]
struct Log {
    #[elicit(with = Opening)]
    options: std::fs::OpenOptions,
}

fn main() {}
