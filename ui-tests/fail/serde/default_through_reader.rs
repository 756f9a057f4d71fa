use elicit_runtime::Elicit;

#[derive(serde::Serialize, serde::Deserialize, Elicit)]
struct Settings {
    #[serde(deserialize_with = "serde::Deserialize::deserialize")]
    #[elicit(default = 2)]
    replicas: u8,
}

fn main() {}
