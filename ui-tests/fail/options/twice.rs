use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(range = 1..=16, range = 2..)]
    replicas: u8,
}

fn main() {}
