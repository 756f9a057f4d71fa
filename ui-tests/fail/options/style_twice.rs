use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(prompt(terse = "Host?", terse = "Where?"))]
    host: String,
}

fn main() {}
