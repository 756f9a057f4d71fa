#[elicit(methods = "arg", read_only)]
impl Arg {
    /// Give the long name.
    pub fn get_long(&self) -> Option<&str> {
        self.long.as_deref()
    }

    fn is_private(&self) {}
}
