use elicit_runtime::elicit;

#[elicit]
struct Sampling {
    #[elicit(range = 0..=1)]
    ratio: f64,
}

fn main() {}
