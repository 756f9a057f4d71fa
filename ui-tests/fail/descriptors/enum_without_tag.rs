use elicit_runtime::elicit;

#[elicit(descriptor = "limit")]
enum Limit {
    Time { millis: u64 },
}

fn main() {}
