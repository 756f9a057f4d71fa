use elicit_runtime::elicit;

#[elicit(tool, confirm = "Buy [this](https://example.com/{item})?")]
fn buy(item: String) -> String { item }

fn main() {}
