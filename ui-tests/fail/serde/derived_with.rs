use elicit_runtime::Elicit;

#[derive(serde::Serialize, serde::Deserialize, Elicit)]
struct Settings {
    #[elicit(with = u32)]
    short: char,
}

fn main() {}
