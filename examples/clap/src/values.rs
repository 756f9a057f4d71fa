//! Names and values.

use clap::builder;
use elicit_runtime::elicit;

/// The name of an argument or of a group.
#[elicit(newtype, with = String, forward(eq, hash, ord, debug, display))]
pub struct Id(clap::Id);

#[elicit(methods = "id", read_only)]
impl Id {
    /// Give the id as text.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

/// A value that an argument accepts.
#[elicit(remote = clap::builder::PossibleValue, build = PossibleValue::build)]
pub struct PossibleValue {
    /// The value.
    #[elicit(get = |value| value.get_name().to_owned())]
    pub name: String,
    /// What it means.
    #[elicit(get = |value| value.get_help().map(ToString::to_string))]
    pub help: Option<String>,
    /// Its other spellings.
    #[elicit(default, get = |value| value.get_name_and_aliases().skip(1).map(From::from).collect())]
    pub aliases: Vec<String>,
}

#[elicit(methods = "possible_value", read_only)]
impl PossibleValue {
    /// Give the value's name.
    pub fn get_name(self) -> String {
        self.build().get_name().to_owned()
    }

    /// Tell whether a text is the value or one of its aliases.
    pub fn matches(self, value: &str, ignore_case: bool) -> bool {
        self.build().matches(value, ignore_case)
    }

    fn build(self) -> builder::PossibleValue {
        let value = builder::PossibleValue::new(self.name).aliases(self.aliases);
        self.help
            .into_iter()
            .fold(value, |value, help| value.help(help))
    }
}

/// How many values an argument takes.
#[elicit(remote = clap::builder::ValueRange, build = ValueRange::build, validate = ValueRange::check)]
pub struct ValueRange {
    /// The fewest.
    #[elicit(get = builder::ValueRange::min_values)]
    pub min: usize,
    /// The most, if there is a limit.
    #[elicit(get = |range| Some(range.max_values()).filter(|max| *max < usize::MAX))]
    pub max: Option<usize>,
}

#[elicit(methods = "value_range", read_only)]
impl ValueRange {
    /// Tell whether any value is taken.
    pub fn takes_values(self) -> bool {
        self.build().takes_values()
    }

    fn build(self) -> builder::ValueRange {
        (self.min..=self.max.unwrap_or(usize::MAX)).into()
    }

    fn check(&self) -> Result<(), &'static str> {
        let ordered = self.max.is_none_or(|max| self.min <= max);
        ordered.then_some(()).ok_or("`min` is above `max`")
    }
}
