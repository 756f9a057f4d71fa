use elicit_runtime::elicit;

#[elicit(tool, confirm = "Delete {nmae}?")]
fn delete(name: String) -> String {
    name
}

fn main() {}
