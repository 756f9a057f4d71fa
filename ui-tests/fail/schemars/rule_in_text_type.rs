use elicit_runtime::elicit;

#[elicit(text, newtype, forward(display, from_str))]
struct Name(#[schemars(length(max = 9))] String);

fn main() {}
