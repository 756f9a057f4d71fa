use elicit_runtime::elicit;

#[elicit(tool, confirm = "Item | Price\n---|---\n{item} | $9")]
fn buy(item: String) -> String { item }

fn main() {}
