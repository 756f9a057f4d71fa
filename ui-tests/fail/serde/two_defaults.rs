use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[serde(default)]
    #[elicit(default = 2)]
    replicas: u8,
}

fn main() {}
