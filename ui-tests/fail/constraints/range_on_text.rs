use elicit_runtime::elicit;

type Host = String;

#[elicit]
struct Settings {
    #[elicit(range = 1..=16)]
    host: Host,
}

fn main() {}
