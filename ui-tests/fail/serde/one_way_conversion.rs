use elicit_runtime::elicit;

#[elicit]
#[serde(from = "u8")]
struct Level(u8);

impl From<u8> for Level {
    fn from(level: u8) -> Self {
        Self(level)
    }
}

fn main() {}
