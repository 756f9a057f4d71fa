use elicit_runtime::elicit;

#[elicit(range = 1..)]
struct Port(#[elicit(range = 2..)] u16);

fn main() {}
