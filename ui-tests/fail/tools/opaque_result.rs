use elicit_runtime::elicit;

#[elicit(tool)]
fn ping() -> impl std::fmt::Display {
    1
}

fn main() {}
