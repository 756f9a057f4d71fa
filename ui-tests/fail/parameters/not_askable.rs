use elicit_runtime::elicit;

struct Plan;

#[elicit(tool)]
fn subscribe(#[elicit(ask)] _plan: Plan) {}

fn main() {}
