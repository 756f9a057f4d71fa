use elicit_runtime::elicit;

#[elicit(factory)]
trait Named {
    fn name() -> String;
}

fn main() {
    let _ = NamedTools::of::<u8>("byte");
}
