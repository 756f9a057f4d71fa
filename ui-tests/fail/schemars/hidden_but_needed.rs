use elicit_runtime::elicit;

#[elicit]
struct Page {
    #[schemars(skip)]
    size: u8,
}

fn main() {}
