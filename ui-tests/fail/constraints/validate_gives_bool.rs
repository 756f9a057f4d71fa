use elicit_runtime::elicit;

fn short(host: &str) -> bool {
    host.len() < 9
}

#[elicit]
struct Settings {
    #[elicit(validate = short)]
    host: String,
}

fn main() {}
