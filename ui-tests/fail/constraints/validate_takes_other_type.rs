use elicit_runtime::elicit;

fn short(_: &str) -> Result<(), String> {
    Ok(())
}

#[elicit]
struct Settings {
    #[elicit(validate = short)]
    replicas: u8,
}

fn main() {}
