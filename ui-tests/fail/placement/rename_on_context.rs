use elicit_runtime::elicit;

#[elicit(tool)]
fn read(#[elicit(context, rename = "root")] _directory: &String) {}

fn main() {}
