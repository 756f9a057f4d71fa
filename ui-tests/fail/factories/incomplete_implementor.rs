use elicit_runtime::elicit;

#[elicit(factory = Default)]
trait DefaultTools {
    fn default() -> Self;
}

#[derive(Default)]
struct Plain;

fn main() {
    let _ = DefaultTools::of::<Plain>("plain");
}
