use elicit_runtime::elicit;

struct Pair<T>(T, T);

#[elicit(methods = "pair")]
impl<T> Pair<T> {
    pub fn first(self) -> T {
        self.0
    }
}

fn main() {}
