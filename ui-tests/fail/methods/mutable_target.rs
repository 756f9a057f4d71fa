use elicit_runtime::elicit;

#[elicit]
struct Counter(u8);

#[elicit(methods = "counter")]
impl Counter {
    pub fn bump(&mut self) {
        self.0 += 1;
    }
}

fn main() {}
