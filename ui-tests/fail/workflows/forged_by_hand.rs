mod account {
    #[elicit_runtime::elicit(prop)]
    pub struct SignedIn;
}

fn main() {
    let _: elicit_runtime::Established<account::SignedIn> = elicit_runtime::Established(std::marker::PhantomData);
}
