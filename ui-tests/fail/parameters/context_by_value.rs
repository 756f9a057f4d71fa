use elicit_runtime::elicit;

struct Api;

#[elicit(tool)]
fn fetch(#[elicit(context)] _api: Api) {}

fn main() {}
