use elicit_runtime::elicit;

#[elicit(tool)]
fn copy(_from: String, #[elicit(prefill = _from.clone())] _to: String) {}

fn main() {}
