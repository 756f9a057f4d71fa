use elicit_runtime::elicit;

#[elicit(tool, confirm = "Delete {all}?")]
fn delete() {}

fn main() {}
