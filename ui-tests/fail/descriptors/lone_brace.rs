use elicit_runtime::elicit;

#[elicit(emit = "Layer { millis: {millis} }")]
struct Timeout {
    millis: u64,
}

fn main() {}
