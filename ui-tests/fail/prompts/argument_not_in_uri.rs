use elicit_runtime::elicit;

#[elicit(resource = "project://log")]
fn log(name: String) -> String {
    name
}

fn main() {}
