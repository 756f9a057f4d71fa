use elicit_runtime::{Consent, elicit};

#[elicit]
struct Sure {
    answer: Consent,
}

fn main() {}
