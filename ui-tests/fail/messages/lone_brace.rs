use elicit_runtime::elicit;

#[elicit(tool, confirm = "Delete {name?")]
fn delete(_name: String) {}

fn main() {}
