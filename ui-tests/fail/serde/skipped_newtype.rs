use elicit_runtime::elicit;

#[elicit]
struct Cache(#[elicit(skip)] u8);

fn main() {}
