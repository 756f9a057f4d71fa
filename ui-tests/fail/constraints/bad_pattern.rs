use elicit_runtime::elicit;

#[elicit(pattern = "[a-z")]
struct Host(String);

fn parse(text: String) -> Option<Host> {
    Host::new(text).ok()
}

fn main() {}
