use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[serde(renam = "name")]
    host: String,
}

fn main() {}
