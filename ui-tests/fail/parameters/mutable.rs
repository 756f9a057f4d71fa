use elicit_runtime::elicit;

#[elicit(tool)]
fn grow(_list: &mut Vec<u8>) {}

fn main() {}
