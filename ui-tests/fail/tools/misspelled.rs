use elicit_runtime::elicit;

#[elicit(tool, readonly)]
fn ping() {}

fn still_there() {
    ping();
}

fn main() {}
