use elicit_runtime::elicit;

#[elicit(tool)]
fn book(#[elicit(ask, one_form)] _name: String) {}

fn main() {}
