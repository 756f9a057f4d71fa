use elicit_runtime::elicit;

trait Clock {}

#[elicit(tool)]
fn now(#[elicit(context)] _clock: &dyn Clock) {}

fn main() {}
