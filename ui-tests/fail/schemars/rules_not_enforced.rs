use elicit_runtime::elicit;

#[elicit]
struct Account {
    #[validate(length(max = 9), custom(function = "is_free"))]
    name: String,
    #[garde(length(graphemes, max = 80))]
    motto: String,
}

#[elicit]
struct Visit {
    #[garde(range(min = std::time::UNIX_EPOCH))]
    at: std::time::SystemTime,
}

fn main() {}
