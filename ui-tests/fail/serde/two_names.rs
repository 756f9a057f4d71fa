use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[serde(rename(serialize = "name", deserialize = "hostname"))]
    host: String,
}

fn main() {}
