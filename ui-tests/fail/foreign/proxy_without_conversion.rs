use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(with = String)]
    started: std::time::Instant,
}

fn main() {}
