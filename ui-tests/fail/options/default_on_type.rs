use elicit_runtime::elicit;

#[elicit(default = 8080)]
struct Port(u16);

fn main() {}
