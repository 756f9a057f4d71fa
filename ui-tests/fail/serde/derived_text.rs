use elicit_runtime::Elicit;

#[derive(serde::Serialize, serde::Deserialize, Elicit)]
#[elicit(text)]
struct Version(u8, u8);

fn main() {}
