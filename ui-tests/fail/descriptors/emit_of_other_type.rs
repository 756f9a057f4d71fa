use elicit_runtime::elicit;

#[elicit(emit = |this| this.millis.to_string())]
struct Timeout {
    millis: u64,
}

fn main() {}
