use elicit_runtime::elicit;

#[elicit(descriptor = "time out")]
struct Timeout {
    millis: u64,
}

fn main() {}
