use elicit_runtime::elicit;

#[elicit]
struct Settings<'a> {
    host: &'a str,
}

fn main() {}
