use elicit_runtime::elicit;

#[elicit]
const PORT: u16 = 80;

fn main() {}
