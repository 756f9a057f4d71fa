use elicit_runtime::elicit;

#[elicit(remote = std::time::Duration, build = make, try_build = attempt)]
struct Wait {
    seconds: u64,
}

fn main() {}
