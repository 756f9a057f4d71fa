use elicit_runtime::Approved;

fn forge() -> Approved<u64> {
    Approved::new(1, String::new(), elicit_runtime::Grounds::Consent)
}

fn main() {}
