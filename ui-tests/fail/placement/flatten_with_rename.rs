use elicit_runtime::elicit;

#[elicit(tool)]
fn tag(#[elicit(flatten, rename = "tags")] _labels: std::collections::BTreeMap<String, u8>) {}

fn main() {}
