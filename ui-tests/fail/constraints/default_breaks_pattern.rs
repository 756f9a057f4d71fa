use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(pattern = "^[a-z]+$", default = "Web")]
    host: String,
}

fn main() {}
