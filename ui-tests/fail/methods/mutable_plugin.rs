use elicit_runtime::elicit;

struct Counter(u8);

#[elicit(plugin = "counter")]
impl Counter {
    pub fn bump(&mut self) {
        self.0 += 1;
    }
}

fn main() {}
