use elicit_runtime::elicit;

#[elicit(tool, one_form)]
fn book(_name: String) {}

fn main() {}
