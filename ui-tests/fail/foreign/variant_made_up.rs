use elicit_runtime::elicit;

#[elicit(remote = std::cmp::Ordering)]
enum Ordering {
    Less,
    Equal,
    Greater,
    Unordered,
}

fn main() {}
