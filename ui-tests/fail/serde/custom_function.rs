use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[serde(with = "hex")]
    key: Vec<u8>,
}

fn main() {}
