use elicit_runtime::elicit;

#[elicit(tool, confirm = "Delete {names}?")]
fn delete(names: Vec<String>) {}

fn main() {}
