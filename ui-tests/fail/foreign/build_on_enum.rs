use elicit_runtime::elicit;

#[elicit(remote = std::cmp::Ordering, build = make)]
enum Plan {
    Less,
}

fn main() {}
