use elicit_runtime::elicit;

#[elicit(factory = ToString)]
trait Showing {
    fn to_string(&self) -> u8;
}

fn main() {}
