use elicit_runtime::elicit;

#[elicit(tool, name = "ping.v2")]
fn ping() {}

fn main() {}
