use elicit_runtime::elicit;

#[elicit(build = make)]
struct Settings {
    host: String,
}

fn main() {}
