use elicit_runtime::Approved;

fn discount(mut real: Approved<u64>) {
    *real = 0;
}

fn main() {}
