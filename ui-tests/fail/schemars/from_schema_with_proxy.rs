use elicit_runtime::elicit;

#[elicit]
struct Page {
    #[elicit(from_schema, with = u32)]
    size: char,
}

fn main() {}
