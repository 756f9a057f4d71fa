use elicit_runtime::{Interview, elicit};

#[elicit(factory)]
trait Host {
    async fn welcome(interview: &Interview);
}

fn main() {}
