mod account {
    use elicit_runtime::{Established, elicit};

    #[elicit(prop)]
    pub struct SignedIn;

    #[elicit(prop)]
    pub struct Funded;

    pub fn sign_in() -> Established<SignedIn> {
        SignedIn::established()
    }

    pub fn pay(_: Established<elicit_runtime::And<SignedIn, Funded>>) {}
}

fn main() {
    let signed_in = account::sign_in();
    account::pay(elicit_runtime::both(signed_in, signed_in));
}
