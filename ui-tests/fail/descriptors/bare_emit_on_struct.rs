use elicit_runtime::elicit;

#[elicit(emit)]
struct Timeout {
    millis: u64,
}

fn main() {}
