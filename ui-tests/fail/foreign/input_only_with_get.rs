use elicit_runtime::elicit;

#[elicit(remote = std::time::Duration, build = |wait| std::time::Duration::from_secs(wait.seconds), input_only)]
struct Wait {
    #[elicit(get = std::time::Duration::as_secs)]
    seconds: u64,
}

fn main() {}
