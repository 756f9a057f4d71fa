use elicit_runtime::elicit;

#[elicit(tool, meta(cost = 1))]
fn search() {}

fn main() {}
