use elicit_runtime::Elicit;

#[derive(serde::Serialize, serde::Deserialize, Elicit)]
struct Settings {
    #[elicit(len = 1..=16)]
    replicas: u8,
}

fn main() {}
