use elicit_runtime::elicit;

#[derive(serde::Serialize, serde::Deserialize)]
struct Price;

#[elicit]
struct Line {
    #[elicit(from_schema)]
    price: Price,
}

fn main() {}
