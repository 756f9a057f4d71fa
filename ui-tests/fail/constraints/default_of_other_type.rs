use elicit_runtime::elicit;

#[elicit]
struct Settings {
    #[elicit(default = true)]
    replicas: u8,
}

fn main() {}
