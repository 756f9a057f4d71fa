use elicit_runtime::elicit;

#[elicit]
struct Settings {
    host: String,
    #[serde(rename = "host")]
    name: String,
}

fn main() {}
