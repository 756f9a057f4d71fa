use elicit_runtime::elicit;

#[elicit(tool, rename_all = "camelCase")]
fn read(_max_lines: u32, #[elicit(alias = "maxLines")] _limit: u32) {}

fn main() {}
