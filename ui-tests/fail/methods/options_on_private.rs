use elicit_runtime::elicit;

struct Notes;

#[elicit(plugin = "notes")]
impl Notes {
    #[elicit(confirm = "Erase them?")]
    fn erase(&self) {}
}

fn main() {}
