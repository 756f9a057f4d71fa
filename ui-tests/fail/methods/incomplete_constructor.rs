use elicit_runtime::{ElicitComplete, Plugin, elicit};

struct Echo<T: ElicitComplete>(Option<T>);

#[elicit(plugin = "echo")]
impl<T: ElicitComplete> Echo<T> {
    pub fn quiet() -> Self {
        Self(None)
    }

    pub fn say(&self, value: T) -> T {
        value
    }
}

struct Plain;

fn main() {
    let _ = Echo::<Plain>::quiet().named("plain");
}
