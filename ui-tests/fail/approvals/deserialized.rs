use elicit_runtime::Approved;

fn forge() {
    let _ = elicit_runtime::serde_json::from_str::<Approved<u64>>("1");
}

fn main() {}
