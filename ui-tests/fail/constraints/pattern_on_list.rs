use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(pattern = "^[a-z]")]
    hosts: Vec<String>,
}

fn main() {}
