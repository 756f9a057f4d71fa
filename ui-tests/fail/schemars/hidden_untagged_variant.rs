use elicit_runtime::elicit;

#[elicit]
#[serde(untagged)]
enum Command {
    #[schemars(skip)]
    Shell(String),
    Name(String),
}

fn main() {}
