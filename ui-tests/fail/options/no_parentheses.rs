use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit]
    host: String,
}

fn main() {}
