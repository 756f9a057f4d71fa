use elicit_runtime::elicit;

#[elicit(tool)]
fn tag(#[elicit(ask, flatten)] _labels: std::collections::BTreeMap<String, u8>) {}

fn main() {}
