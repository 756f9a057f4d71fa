use elicit_runtime::elicit;

#[elicit(tool)]
fn ping_ping_ping_ping_ping_ping_ping_ping_ping_ping_ping_ping_ping_pong() {}

fn main() {}
