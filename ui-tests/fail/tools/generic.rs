use elicit_runtime::elicit;

#[elicit(tool)]
fn echo<T>(value: T) -> T {
    value
}

fn main() {}
