use elicit_runtime::elicit;

#[elicit]
enum Size {
    #[serde(deserialize_with = "serde::Deserialize::deserialize")]
    Exact(u8, u8),
}

fn main() {}
