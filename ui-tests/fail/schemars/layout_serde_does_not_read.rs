use elicit_runtime::elicit;

#[elicit]
#[schemars(rename_all = "camelCase")]
struct Page {
    page_size: u8,
}

fn main() {}
