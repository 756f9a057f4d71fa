#[elicit_runtime::elicit(prop)]
struct Paid(u32);

fn main() {}
