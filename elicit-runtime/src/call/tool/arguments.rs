//! Reads the model's arguments for a tool, and describes them to it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Arguments, FilledBy, Param, Sent, Tool};
use crate::call::settings::ServerSettings;
use crate::limits::Limits;
use crate::value::convert::{self, Fault, Record};
use crate::value::schema;
use crate::value::shape::{Field, KeyOwners, KeySet, Kind};

type Object = Map<String, Value>;

/// How many unknown keys are matched to their nearest name, which takes time.
const MAX_GUESSES: usize = 100;

impl Param {
    /// The keys under which the model may send it, or its fields if it is flattened.
    pub(super) fn keys(&self) -> KeySet {
        KeySet::of_field(&self.field)
    }

    /// What the model sent under its name or an alias, unless that is `null`.
    fn sent_in<'a>(&self, given: &'a Object) -> Option<&'a Value> {
        let sent = self.keys().known.iter().find_map(|key| given.get(*key));
        sent.filter(|sent| !sent.is_null())
    }

    /// The faults that refuse the call. Under `ask_missing`, the person is asked to mend the others.
    fn faults_for_model(&self, mut faults: Vec<Fault>) -> impl Iterator<Item = Fault> {
        if self.filled_by == FilledBy::Both {
            faults.retain(|fault| fault.fatal);
        }
        faults.into_iter().map(|fault| under(&self.field, fault))
    }

    /// Converts the keys that a flattened parameter was given, into the value that they make.
    /// After a fault they are as they came.
    fn read_flattened(&self, keys: &mut Value, limits: &Limits) -> Result<(), Vec<Fault>> {
        convert::flattened(&self.field, keys, limits)?;
        let may_be_none = matches!(self.field.shape().core(), Kind::Option(_) | Kind::Unit);
        if may_be_none && keys.as_object().is_some_and(Object::is_empty) {
            *keys = Value::Null;
        }
        Ok(())
    }
}

impl Tool {
    pub(super) fn arguments(&self) -> impl Iterator<Item = &Param> + Clone {
        self.params
            .iter()
            .filter(|param| param.filled_by != FilledBy::Person)
    }

    pub(crate) fn input_schema(&self) -> Object {
        let inputs = self.arguments().map(|param| schema::Input {
            field: &param.field,
            foreign: param.foreign,
            partial: param.filled_by == FilledBy::Both,
        });
        schema::input(&inputs.collect::<Vec<_>>())
    }

    /// Converts the arguments, and gives each under its parameter's name.
    /// An `ask_missing` one that a person could mend is left as it came.
    pub(crate) fn read_arguments(
        &self,
        sent: &Arc<Sent>,
        settings: &ServerSettings,
    ) -> Result<Arguments, Vec<Fault>> {
        if self.forwards {
            return Ok(Arguments::all_of(sent));
        }
        let limits = &settings.limits;
        let mut given = Cow::Borrowed(&sent.object);
        for key in &settings.ignored_arguments {
            let has_key = |param: &Param| param.keys().known.contains(&&**key);
            if given.contains_key(key) && !self.arguments().any(has_key) {
                given.to_mut().shift_remove(key);
            }
        }
        self.read_texts(&mut given);
        let mut flattened = self.take_flattened(&mut given, limits);
        let (mut named, mut faults) = match self.read_named(&given, limits) {
            Ok(record) => (record.named, Vec::new()),
            Err(faults) => (Vec::new(), faults),
        };

        let mut to_mend = HashMap::new();
        for param in self.arguments() {
            let field = &param.field;
            let can_ask = param.filled_by == FilledBy::Both;
            if field.flatten {
                let keys = flattened.remove(field.name).unwrap_or_default();
                if can_ask && keys.is_empty() {
                    continue;
                }
                let mut value = Value::from(keys);
                if let Err(found) = param.read_flattened(&mut value, limits) {
                    faults.extend(param.faults_for_model(found));
                }
                named.push((field.name, Cow::Owned(value)));
            } else if can_ask && let Some(sent) = param.sent_in(&given) {
                if convert::is_left_out(field, sent) {
                    named.retain(|(name, _)| *name != field.name);
                    continue;
                }
                match convert::field(field, sent, limits) {
                    Ok(value) => named.push((field.name, value)),
                    // `read_named` has put the value there as it came.
                    Err(found) => {
                        faults.extend(param.faults_for_model(found.clone()));
                        to_mend.insert(field.name, found);
                    }
                }
            }
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        let mut arguments = Arguments::none_of(sent);
        for (name, value) in named {
            arguments.insert(name, value);
        }
        arguments.faults = to_mend;
        Ok(arguments)
    }

    /// Converts the arguments that have a key of their own, but takes any value for `ask_missing`.
    fn read_named<'v>(&self, given: &'v Object, limits: &Limits) -> Result<Record<'v>, Vec<Fault>> {
        let mut fields = Vec::new();
        for &Param {
            field, filled_by, ..
        } in self.arguments()
        {
            if field.flatten {
                continue;
            }
            fields.push(match filled_by {
                // With two `Option`s, a `null` is kept only if it was sent.
                FilledBy::Both => {
                    Field::new::<Option<Option<Value>>>(field.name).aliases(field.aliases)
                }
                FilledBy::Model | FilledBy::Person => field,
            });
        }
        let mut faults = match convert::arguments(&fields, given, limits) {
            Ok(arguments) => return Ok(arguments),
            Err(faults) => faults,
        };
        for fault in &mut faults {
            if let Some(param) = self.asked_named(&fault.path)
                && param.filled_by == FilledBy::Person
            {
                fault.reason = "the user is asked for this; leave it out".to_owned();
            }
        }
        Err(faults)
    }

    /// Moves the keys of each flattened parameter out of `given`, into an object under its name.
    ///
    /// An unknown key goes to the parameter that takes any key, or has it as an alias. Else it goes with the
    /// nearest known one, so that its refusal suggests that name.
    fn take_flattened(
        &self,
        given: &mut Cow<'_, Object>,
        limits: &Limits,
    ) -> HashMap<&str, Object> {
        let mut taken = HashMap::<_, Object>::new();
        if !self.params.iter().any(|param| param.field.flatten) {
            return taken;
        }
        let asked = self.params.iter();
        let asked = asked.filter(|param| param.filled_by == FilledBy::Person);
        let fields = self.arguments().chain(asked).map(|param| &param.field);
        let mut owners = KeyOwners::new(fields.clone());
        let is_unknown = |key: &String| !owners.known().any(|known| known == key);
        if given.keys().any(is_unknown) {
            for param in self.arguments() {
                if param.field.flatten && param.foreign.is_some() {
                    convert::learn_aliases(&param.field, &owners, given, limits);
                }
            }
            owners = KeyOwners::new(fields);
        }
        let mut guesses = 0..MAX_GUESSES;
        given.to_mut().retain(|key, value| {
            let owner = owners.owner_of(key).or_else(|| {
                guesses.next()?;
                owners.owner_of(convert::nearest(key, owners.known())?)
            });
            match owner {
                Some(field) if field.flatten => {
                    let keys = taken.entry(field.name).or_default();
                    keys.insert(key.clone(), value.take());
                    false
                }
                _ => true,
            }
        });
        taken
    }
}

/// A fault inside a parameter, with its path as the model would spell it.
fn under(field: &Field, fault: Fault) -> Fault {
    let path = match &*fault.path {
        _ if field.flatten => return fault,
        "" => field.name.to_owned(),
        path => format!("{}.{path}", field.name),
    };
    Fault { path, ..fault }
}
