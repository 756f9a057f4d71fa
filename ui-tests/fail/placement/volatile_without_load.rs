use elicit_runtime::elicit;

#[elicit(tool, confirm = "Archive?")]
fn archive(#[elicit(volatile)] _count: u32) {}

fn main() {}
