use elicit_runtime::elicit;

#[elicit(tool, via = page)]
fn rotate(#[elicit(ask, secret, prefill = String::from("old"))] _token: String) {}

fn main() {}
