use elicit_runtime::elicit;

#[elicit(newtype, forward(eq, hsah))]
struct Id(u8);

fn main() {}
