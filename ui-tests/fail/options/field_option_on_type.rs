use elicit_runtime::elicit;

#[elicit(range = 1..=16)]
struct Settings {
    replicas: u8,
}

fn main() {}
