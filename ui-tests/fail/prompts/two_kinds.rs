use elicit_runtime::elicit;

#[elicit(tool, prompt)]
fn review() -> String {
    String::new()
}

fn main() {}
