use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(range = 1..=300)]
    replicas: u8,
}

fn main() {}
