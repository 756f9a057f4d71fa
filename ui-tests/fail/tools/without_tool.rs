use elicit_runtime::elicit;

#[elicit]
fn ping() {}

fn main() {}
