use elicit_runtime::elicit;

#[elicit(resource = "project://{nmae}/log")]
fn log(name: String) -> String {
    name
}

fn main() {}
