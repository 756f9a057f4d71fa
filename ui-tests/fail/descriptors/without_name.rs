use elicit_runtime::elicit;

#[elicit(descriptor)]
struct Timeout {
    millis: u64,
}

fn main() {}
