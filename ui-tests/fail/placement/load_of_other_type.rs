use elicit_runtime::elicit;

#[elicit(tool)]
fn show(id: String, #[elicit(load = id.len())] _name: String) {}

fn main() {}
