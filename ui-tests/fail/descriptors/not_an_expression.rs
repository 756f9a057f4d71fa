use elicit_runtime::elicit;

#[elicit(emit = "Layer::new({millis}")]
struct Timeout {
    millis: u64,
}

fn main() {}
