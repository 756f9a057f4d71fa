use elicit_runtime::elicit;

#[derive(serde::Serialize, serde::Deserialize)]
struct Key;

#[elicit]
struct Settings {
    #[serde(deserialize_with = "serde::Deserialize::deserialize")]
    key: Key,
}

fn main() {}
