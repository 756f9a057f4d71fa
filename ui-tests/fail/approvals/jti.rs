use elicit_runtime::Approved;

fn peek(real: Approved<u64>) {
    let _ = real.jti;
}

fn main() {}
