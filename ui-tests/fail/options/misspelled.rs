use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(rang = 1..=16)]
    replicas: u8,
}

#[elicit]
struct Project {
    settings: Settings,
}

fn main() {}
