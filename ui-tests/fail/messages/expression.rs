use elicit_runtime::elicit;

#[elicit(tool, confirm = "Delete {names.len()}?")]
fn delete(_names: Vec<String>) {}

fn main() {}
