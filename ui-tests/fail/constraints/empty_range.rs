use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(range = 16..=1)]
    replicas: u8,
}

fn main() {}
