use elicit_runtime::elicit;

#[elicit]
struct Page {
    #[schemars(range(mx = 100))]
    size: u8,
}

fn main() {}
