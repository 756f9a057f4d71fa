use elicit_runtime::elicit;

#[elicit]
trait Named {
    fn name() -> String;
}

fn main() {}
