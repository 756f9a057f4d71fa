use elicit_runtime::elicit;

#[elicit]
#[serde(tag = "type")]
struct Settings {
    host: String,
}

fn main() {}
