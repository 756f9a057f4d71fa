use elicit_runtime::elicit;

#[elicit(descriptor = "timeout")]
struct Timeout {
    millis: u64,
}

fn main() {}
