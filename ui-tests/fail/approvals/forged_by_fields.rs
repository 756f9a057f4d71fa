use elicit_runtime::Approved;

fn forge(real: Approved<u64>) -> Approved<u64> {
    Approved { proposal: 0, ..real }
}

fn main() {}
