mod account {
    #[elicit_runtime::elicit(prop)]
    pub struct SignedIn;
}

fn main() {
    let _ = account::SignedIn::established();
}
