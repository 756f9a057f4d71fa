use elicit_runtime::elicit;

#[elicit(tool, confirm = "Use {token}?")]
fn login(#[elicit(secret)] token: String) {}

fn main() {}
