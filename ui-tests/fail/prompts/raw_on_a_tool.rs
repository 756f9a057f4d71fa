use elicit_runtime::elicit;

#[elicit(tool)]
fn read(#[elicit(raw)] path: String) -> String { path }

fn main() {}
