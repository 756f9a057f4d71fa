use elicit_runtime::{ElicitComplete, Plugin, elicit};

struct Echo<T>(Option<T>);

#[elicit(plugin = "echo")]
impl<T: ElicitComplete> Echo<T> {
    pub fn say(&self, value: T) -> T {
        value
    }
}

struct Plain;

fn main() {
    let _ = Plugin::named(Echo::<Plain>(None), "plain");
}
