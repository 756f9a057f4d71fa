use elicit_runtime::elicit;

#[elicit]
struct Oops;

#[elicit(tool)]
fn open() -> Result<u8, Oops> {
    Err(Oops)
}

fn main() {}
