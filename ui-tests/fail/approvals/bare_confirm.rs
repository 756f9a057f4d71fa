use elicit_runtime::elicit;

#[elicit(tool, confirm)]
fn delete() {}

fn main() {}
