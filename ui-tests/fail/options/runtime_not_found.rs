use elicit_runtime::elicit;

#[elicit(crate = facade::elicit)]
struct Page {
    #[elicit(range = 1..=100)]
    size: u8,
}

fn main() {
    let _ = Page { size: 1 }.size;
}
