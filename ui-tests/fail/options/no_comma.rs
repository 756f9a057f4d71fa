use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(len = 1..=4 secret)]
    host: String,
}

fn main() {}
