use elicit_runtime::elicit;

#[elicit(newtype)]
struct Point(u8, u8);

fn main() {}
