use elicit_runtime::elicit;

#[elicit]
struct Page {
    #[schemars(rename = "pageSize")]
    size: u8,
}

fn main() {}
