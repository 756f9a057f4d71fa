use elicit_runtime::elicit;

#[elicit]
enum Plan {
    #[elicit(label = "Basic")]
    Free,
    #[elicit(label = "Basic")]
    Pro,
}

fn main() {}
