use elicit_runtime::elicit;

#[elicit(remote = std::time::Duration)]
struct Wait {
    #[elicit(get = std::time::Duration::as_secs)]
    seconds: u64,
}

fn main() {}
