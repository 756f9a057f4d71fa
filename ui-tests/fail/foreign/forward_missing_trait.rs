use elicit_runtime::elicit;

#[elicit(newtype, forward(eq))]
struct Ratio(f32);

fn main() {}
