use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(code)]
    filter: String,
}

fn main() {}
