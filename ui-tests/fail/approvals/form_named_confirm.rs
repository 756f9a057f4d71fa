use elicit_runtime::elicit;

#[elicit(tool, confirm = "Sure?")]
fn delete(#[elicit(ask)] _confirm: bool) {}

fn main() {}
