use elicit_runtime::elicit;

#[elicit(tool, rename_all = "camelcase")]
fn read(_max_lines: u32) {}

fn main() {}
