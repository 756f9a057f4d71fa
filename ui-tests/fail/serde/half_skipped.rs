use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[serde(skip_serializing)]
    host: String,
}

fn main() {}
