use elicit_runtime::elicit;

#[elicit(tool)]
unsafe fn peek() {}

fn main() {}
