use elicit_runtime::elicit;

#[elicit]
struct Site {
    #[elicit(check = is_free(alias))]
    alias: String,
}

fn main() {}
