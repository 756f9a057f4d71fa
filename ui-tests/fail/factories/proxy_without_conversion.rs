use elicit_runtime::elicit;

#[elicit(factory, type_map(std::time::Instant => u64))]
trait Clock {
    fn now() -> std::time::Instant;
}

fn main() {}
