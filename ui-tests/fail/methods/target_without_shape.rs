use elicit_runtime::elicit;

struct Counter(u8);

#[elicit(methods = "counter")]
impl Counter {
    pub fn read(&self) -> u8 {
        self.0
    }
}

fn main() {}
