//! Tools that no code refers to, so that only their registration keeps them from the linker.

use elicit_runtime::elicit;

#[elicit(tool)]
fn double(number: u32) -> u64 {
    u64::from(number) * 2
}

mod words {
    use elicit_runtime::elicit;

    #[elicit]
    struct Word(String);

    #[elicit(methods = "word")]
    impl Word {
        pub fn shout(&self) -> String {
            self.0.to_uppercase()
        }
    }
}
