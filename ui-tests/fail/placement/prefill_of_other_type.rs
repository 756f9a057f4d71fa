use elicit_runtime::elicit;

#[elicit(tool)]
fn scale(id: String, #[elicit(ask, prefill = id.len())] _replicas: u8) {}

fn main() {}
