use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(skip, range = 1..=16)]
    replicas: u8,
}

fn main() {}
