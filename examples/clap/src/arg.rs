//! Arguments, and groups of them.

use elicit_runtime::elicit;

use crate::{ArgAction, Id, PossibleValue, ValueHint, ValueRange};

/// An argument. Without a long or a short name, it is positional.
#[elicit(remote = clap::Arg, build = Arg::build)]
pub struct Arg {
    /// Its id.
    #[elicit(get = |arg| arg.get_id().clone().into())]
    pub id: Id,
    /// Its long name, without dashes.
    #[elicit(pattern = "^[^-]", get = |arg| arg.get_long().map(From::from))]
    pub long: Option<String>,
    /// Its short name, without the dash.
    #[elicit(pattern = "^[^-]", get = clap::Arg::get_short)]
    pub short: Option<char>,
    /// What it is for.
    #[elicit(get = |arg| arg.get_help().map(ToString::to_string))]
    pub help: Option<String>,
    /// Must it be given?
    #[elicit(default, get = clap::Arg::is_required_set)]
    pub required: bool,
    /// What it does.
    #[elicit(with = Option<ArgAction>, get = |arg| Some(arg.get_action().clone()))]
    pub action: Option<clap::ArgAction>,
    /// What a shell should offer for it.
    #[elicit(with = ValueHint, default, get = clap::Arg::get_value_hint)]
    pub value_hint: clap::ValueHint,
    /// How many values it takes, if not the action's number.
    #[elicit(get = |arg| arg.get_num_args().map(From::from))]
    pub num_args: Option<ValueRange>,
    /// Its values when it is not given.
    #[elicit(default, get = |arg| arg.get_default_values().iter().map(|one| one.display().to_string()).collect())]
    pub default_values: Vec<String>,
    /// The only values that it accepts, if any are listed.
    #[elicit(default, get = |arg| arg.get_possible_values().into_iter().map(From::from).collect())]
    pub possible_values: Vec<PossibleValue>,
}

#[elicit(methods = "arg", read_only)]
impl Arg {
    /// Give the argument's id.
    pub fn get_id(self) -> Id {
        self.build().get_id().clone().into()
    }

    /// Give the long name.
    pub fn get_long(self) -> Option<String> {
        self.build().get_long().map(From::from)
    }

    /// Give the short name.
    pub fn get_short(self) -> Option<char> {
        self.build().get_short()
    }

    /// Tell whether it is positional.
    pub fn is_positional(self) -> bool {
        self.build().is_positional()
    }

    fn build(self) -> clap::Arg {
        let mut arg = (clap::Arg::new(self.id)
            .short(self.short)
            .action(self.action))
        .required(self.required)
        .value_hint(self.value_hint)
        .default_values(self.default_values);
        // A flag lists `true` and `false`, but has a parser of its own.
        if !self.possible_values.is_empty() && arg.get_action().takes_values() {
            arg = arg.value_parser(self.possible_values);
        }
        arg = self.num_args.into_iter().fold(arg, clap::Arg::num_args);
        arg = self.long.into_iter().fold(arg, clap::Arg::long);
        self.help.into_iter().fold(arg, clap::Arg::help)
    }
}

/// Arguments that belong together.
#[elicit(remote = clap::ArgGroup, build = ArgGroup::build)]
pub struct ArgGroup {
    /// Its id.
    #[elicit(get = |group| group.get_id().clone().into())]
    pub id: Id,
    /// The ids of its arguments.
    #[elicit(default, get = |group| group.get_args().cloned().map(From::from).collect())]
    pub args: Vec<Id>,
    /// Must one of them be given?
    #[elicit(default, get = clap::ArgGroup::is_required_set)]
    pub required: bool,
    /// May several be given?
    #[elicit(default, get = |group| group.clone().is_multiple())]
    pub multiple: bool,
}

#[elicit(methods = "arg_group", read_only)]
impl ArgGroup {
    /// Give the ids of the group's arguments.
    pub fn get_args(self) -> Vec<Id> {
        self.build().get_args().cloned().map(From::from).collect()
    }

    fn build(self) -> clap::ArgGroup {
        let group = clap::ArgGroup::new(self.id).args(self.args);
        group.required(self.required).multiple(self.multiple)
    }
}
