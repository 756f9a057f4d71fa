mod account {
    #[elicit_runtime::elicit(prop)]
    pub struct SignedIn;
}

#[elicit_runtime::elicit(tool)]
fn pay(_proof: elicit_runtime::Established<account::SignedIn>) {}

fn main() {}
