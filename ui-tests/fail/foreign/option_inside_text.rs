use elicit_runtime::elicit;

#[elicit(text)]
struct Version(#[elicit(range = 1..)] u8, u8);

fn main() {}
