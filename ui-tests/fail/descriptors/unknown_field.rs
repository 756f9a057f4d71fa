use elicit_runtime::elicit;

#[elicit(emit = "Layer::new({milis})")]
struct Timeout {
    millis: u64,
}

fn main() {}
