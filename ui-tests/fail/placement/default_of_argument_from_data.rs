use elicit_runtime::elicit;

#[elicit(tool)]
fn copy(from: String, #[elicit(default = format!("{from}-copy"))] _to: String) {
    drop(from);
}

fn main() {}
