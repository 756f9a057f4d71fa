use elicit_runtime::elicit;

struct Notes;

impl Notes {
    #[elicit(tool)]
    fn clear(&self) {}
}

fn main() {}
