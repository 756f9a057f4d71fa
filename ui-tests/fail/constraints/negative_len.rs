use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(len = -1..)]
    host: String,
}

fn main() {}
