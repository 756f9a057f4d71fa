use elicit_runtime::elicit;

#[elicit(tool, confirm(message = "Delete {name}?", retype = project))]
fn delete(name: String) {}

fn main() {}
