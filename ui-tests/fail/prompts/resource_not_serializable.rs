use elicit_runtime::elicit;

struct Log;

#[elicit(resource = "project://log")]
fn log() -> Option<Log> {
    None
}

fn main() {}
