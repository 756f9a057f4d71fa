use elicit_runtime::elicit;

#[elicit(factory)]
trait Loader {
    fn load<T: Default>() -> T;
}

fn main() {}
