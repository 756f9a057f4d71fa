use elicit_runtime::elicit;

#[elicit(tool)]
fn read(#[elicit(ask, alias = "path")] _file: String) {}

fn main() {}
