use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(len = 1..=3, default = "four")]
    host: String,
}

fn main() {}
