use elicit_runtime::elicit;

#[elicit(factory)]
trait Clock {
    fn now() -> std::time::Instant;
}

fn main() {}
