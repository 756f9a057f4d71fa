use elicit_runtime::elicit;

struct Notes;

#[elicit(plugin = "notes")]
impl Notes {
    pub fn add(&self) {}

    #[elicit(name = "add")]
    pub fn append(&self) {}
}

fn main() {}
