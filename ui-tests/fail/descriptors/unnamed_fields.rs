use elicit_runtime::elicit;

#[elicit(descriptor = "timeout")]
struct Timeout(u64);

fn main() {}
