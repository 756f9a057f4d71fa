use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit("Which host?")]
    host: String,
}

fn main() {}
