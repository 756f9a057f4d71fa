use std::time::Duration;

use elicit_runtime::elicit;

#[elicit]
struct Retry {
    #[elicit(range = ..Duration::from_secs(60))]
    pause: Duration,
}

fn main() {}
