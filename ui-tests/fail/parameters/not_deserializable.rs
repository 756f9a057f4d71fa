use elicit_runtime::elicit;

struct Api;

#[elicit(tool)]
fn fetch(_api: Api) {}

fn main() {}
