use elicit_runtime::elicit;

#[elicit(emit)]
enum Limit {
    Count(u8),
    None,
}

fn main() {}
