use elicit_runtime::elicit;

#[elicit(tool, read_only, destructive)]
fn wipe() {}

fn main() {}
