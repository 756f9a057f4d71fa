use elicit_runtime::Elicit;

#[derive(serde::Serialize, serde::Deserialize, Elicit)]
struct Settings {
    #[elicit(skip)]
    cache: u8,
}

fn main() {}
