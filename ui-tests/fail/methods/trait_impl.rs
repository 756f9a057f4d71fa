use elicit_runtime::elicit;

struct Notes;

#[elicit(plugin = "notes")]
impl Default for Notes {
    fn default() -> Self {
        Self
    }
}

fn main() {}
