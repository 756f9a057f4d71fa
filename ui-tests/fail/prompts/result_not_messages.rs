use elicit_runtime::elicit;

#[elicit(prompt)]
fn review() -> u32 {
    3
}

fn main() {}
