use elicit_runtime::elicit;

#[elicit(remote = std::cmp::Ordering)]
enum Ordering {
    Less,
    Greater,
}

fn main() {}
