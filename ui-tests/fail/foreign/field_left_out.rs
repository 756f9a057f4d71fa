use elicit_runtime::elicit;

#[elicit(remote = std::ops::Range<u8>)]
struct Span {
    start: u8,
}

fn main() {}
