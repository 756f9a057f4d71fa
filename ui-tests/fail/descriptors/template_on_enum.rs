use elicit_runtime::elicit;

#[elicit(emit = "Mode::Fast")]
enum Mode {
    Fast,
}

fn main() {}
