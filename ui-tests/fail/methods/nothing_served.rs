use elicit_runtime::elicit;

struct Notes;

#[elicit(plugin = "notes")]
impl Notes {
    fn count(&self) -> u8 {
        0
    }
}

fn main() {}
