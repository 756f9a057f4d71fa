use elicit_runtime::elicit;

#[elicit(tool, scopes = "read, write")]
fn save() {}

fn main() {}
