use elicit_runtime::elicit;

#[elicit(needs = elicit_runtime::literal::Dependency::version("tower", "0.5"))]
struct Timeout {
    millis: u64,
}

fn main() {}
