use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[serde(skip_serializing)]
    #[elicit(skip)]
    host: String,
}

fn main() {}
