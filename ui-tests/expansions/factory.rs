/// The values of an option.
#[elicit(factory = clap::ValueEnum, type_map(clap::builder::PossibleValue => PossibleValue))]
pub trait ValueEnumTools {
    /// Describe a value.
    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue>;
}
