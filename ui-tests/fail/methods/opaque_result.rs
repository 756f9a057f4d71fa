use elicit_runtime::elicit;

struct Notes(Vec<String>);

#[elicit(plugin = "notes")]
impl Notes {
    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.0.iter()
    }
}

fn main() {}
