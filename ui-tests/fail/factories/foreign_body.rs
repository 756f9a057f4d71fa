use elicit_runtime::elicit;

#[elicit(factory = ToString)]
trait Showing {
    fn to_string(&self) -> String {
        String::new()
    }
}

fn main() {}
