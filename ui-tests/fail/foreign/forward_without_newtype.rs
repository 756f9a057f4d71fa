use elicit_runtime::elicit;

#[elicit(forward(eq))]
struct Id(u8);

fn main() {}
