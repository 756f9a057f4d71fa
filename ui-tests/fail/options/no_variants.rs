use elicit_runtime::elicit;

#[elicit]
enum Plan {
    #[elicit(skip)]
    Free,
}

fn main() {}
