use elicit_runtime::elicit;

#[elicit]
enum Plan {
    #[elicit(colour = "red")]
    Free,
}

fn main() {}
