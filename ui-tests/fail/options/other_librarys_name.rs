use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(min = 1)]
    replicas: u8,
}

fn main() {}
