use elicit_runtime::elicit;

#[elicit]
struct Page {
    #[schemars(descripton = "How many")]
    size: u8,
}

fn main() {}
