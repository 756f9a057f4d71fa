use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(range = 3)]
    replicas: u8,
    #[elicit(patern = "a")]
    host: String,
    #[elicit(len = 4..2)]
    name: String,
}

fn main() {}
