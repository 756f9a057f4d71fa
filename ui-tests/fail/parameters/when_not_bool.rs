use elicit_runtime::elicit;

#[elicit(tool)]
fn subscribe(paid: bool, #[elicit(ask, when = paid)] _email: Option<String>) {}

fn main() {}
