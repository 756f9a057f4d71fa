use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(prompt = "Host?", prompt = "Which host?")]
    host: String,
}

fn main() {}
