use elicit_runtime::elicit;

#[elicit(tool)]
fn open(#[elicit(complete = ["blog"])] name: String) -> String {
    name
}

fn main() {}
