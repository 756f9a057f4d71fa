use elicit_runtime::elicit;

#[elicit(factory)]
trait Clock {
    fn is_past(moment: std::time::Instant) -> bool;
}

fn main() {}
