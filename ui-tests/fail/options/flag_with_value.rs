use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(secret = true)]
    host: String,
}

fn main() {}
