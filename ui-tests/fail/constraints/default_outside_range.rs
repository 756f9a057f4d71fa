use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(range = 1..=16, default = 0)]
    replicas: u8,
}

fn main() {}
