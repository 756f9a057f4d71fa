use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(validate = "check")]
    host: String,
}

fn main() {}
