use elicit_runtime::elicit;

#[elicit]
enum Size {
    #[schemars(with = "String")]
    Exact { width: u8 },
}

fn main() {}
