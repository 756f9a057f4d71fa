use elicit_runtime::elicit;

struct Socket;

#[elicit(tool)]
fn open() -> Socket {
    Socket
}

fn main() {}
