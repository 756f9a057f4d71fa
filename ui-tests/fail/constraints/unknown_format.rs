use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(format = "emial")]
    contact: String,
}

fn main() {}
