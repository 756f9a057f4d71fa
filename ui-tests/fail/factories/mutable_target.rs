use elicit_runtime::elicit;

#[elicit(factory = std::ops::AddAssign<u8>)]
trait Adding {
    fn add_assign(&mut self, right: u8);
}

fn main() {}
