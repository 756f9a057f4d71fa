use elicit_runtime::elicit;

#[elicit(newtyp)]
struct Id(u8);

fn main() {}
