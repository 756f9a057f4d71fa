use elicit_runtime::elicit;

#[elicit(tool)]
fn fetch(#[elicit(context, len = 1..)] _api: &String) {}

fn main() {}
