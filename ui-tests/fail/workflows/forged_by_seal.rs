mod account {
    #[elicit_runtime::elicit(prop)]
    pub struct SignedIn;
}

type Seal = <account::SignedIn as elicit_runtime::Prop>::Seal;

fn main() {
    let _ = elicit_runtime::__private::establish(account::SignedIn, Seal { 0: () });
}
