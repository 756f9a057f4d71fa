use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(len = 1..=16)]
    replicas: u8,
}

fn main() {}
