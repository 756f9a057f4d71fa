//! Reads the model's arguments for a tool, and describes them to it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::iter;

use serde_json::{Map, Value};

use super::{FilledBy, Param, Tool};
use crate::call::settings::ServerSettings;
use crate::limits::Limits;
use crate::value::convert::{self, Fault, Names};
use crate::value::schema;
use crate::value::shape::{Field, Kind};

type Object = Map<String, Value>;

/// How many unknown keys are matched to their nearest name, which takes time.
const MAX_GUESSES: usize = 100;

impl Param {
    /// The keys under which the model may send it, or its fields if it is flattened.
    pub(super) fn keys(&self) -> Names {
        let Field { name, aliases, .. } = self.field;
        if self.field.flatten {
            return Names::of(&self.field.shape().kind);
        }
        let known = iter::once(name).chain(aliases.iter().copied()).collect();
        Names { known, open: false }
    }

    /// Whether it is a flattened plain type that reads a key which its schema does not have.
    fn has_alias(&self, key: &str, value: &Value, limits: &Limits) -> bool {
        let read =
            || self.read_flattened(&Object::from_iter([(key.into(), value.clone())]), limits);
        let is_unknown = |faults: Vec<Fault>| faults.iter().any(|fault| fault.fatal);
        self.field.flatten && self.foreign.is_some() && !read().is_err_and(is_unknown)
    }

    /// Converts the keys that a flattened parameter was given, into the value that they make.
    fn read_flattened(&self, keys: &Object, limits: &Limits) -> Result<Value, Vec<Fault>> {
        let read = convert::arguments(&[self.field], keys, limits)?;
        Ok(match self.field.shape().core() {
            Kind::Option(_) | Kind::Unit if read.is_empty() => Value::Null,
            _ => read.into(),
        })
    }
}

impl Tool {
    pub(super) fn arguments(&self) -> impl Iterator<Item = &Param> {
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
        given: &Object,
        settings: &ServerSettings,
    ) -> Result<Object, Vec<Fault>> {
        let limits = &settings.limits;
        let mut given = Cow::Borrowed(given);
        for key in &settings.ignored_arguments {
            let has_key = |param: &Param| param.keys().known.contains(&&**key);
            if given.contains_key(key) && !self.arguments().any(has_key) {
                given.to_mut().shift_remove(key);
            }
        }
        let mut flattened = self.take_flattened(&mut given, limits);
        let (mut arguments, mut faults) = match self.read_named(&given, limits) {
            Ok(arguments) => (arguments, Vec::new()),
            Err(faults) => (Object::new(), faults),
        };

        for param in self.arguments() {
            let (field, can_ask) = (&param.field, param.filled_by == FilledBy::Both);
            let (read, sent) = if field.flatten {
                let keys = flattened.remove(field.name).unwrap_or_default();
                if can_ask && keys.is_empty() {
                    continue;
                }
                (param.read_flattened(&keys, limits), Some(keys))
            } else if can_ask
                && let Some(sent) = param.keys().known.iter().find_map(|key| given.get(*key))
                && !sent.is_null()
            {
                if convert::is_left_out(field, sent) {
                    arguments.shift_remove(field.name);
                    continue;
                }
                (convert::field(field, sent, limits), None)
            } else {
                continue;
            };
            let value = read.map(Some).unwrap_or_else(|found| {
                let found = found.into_iter().filter(|fault| fault.fatal || !can_ask);
                faults.extend(found.map(|fault| under(field, fault)));
                sent.map(Value::from)
            });
            arguments.extend(value.map(|value| (field.name.to_owned(), value)));
        }
        if faults.is_empty() {
            Ok(arguments)
        } else {
            Err(faults)
        }
    }

    /// Converts the arguments that have a key of their own, but takes any value for `ask_missing`.
    fn read_named(&self, given: &Object, limits: &Limits) -> Result<Object, Vec<Fault>> {
        let as_read = |&Param {
                           field, filled_by, ..
                       }: &Param| match filled_by {
            // A `null` is kept only if it was sent.
            FilledBy::Both => {
                Field::new::<Option<Option<Value>>>(field.name).aliases(field.aliases)
            }
            _ => field,
        };
        let named = self.arguments().filter(|param| !param.field.flatten);
        let mut result = convert::arguments(&Vec::from_iter(named.map(as_read)), given, limits);
        for fault in result.as_mut().err().into_iter().flatten() {
            if self
                .asked()
                .any(|param| param.filled_by == FilledBy::Person && param.field.name == fault.path)
            {
                fault.reason = "the user is asked for this; leave it out".to_owned();
            }
        }
        result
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
        let asked = self
            .params
            .iter()
            .filter(|param| param.filled_by == FilledBy::Person);
        let owners = Vec::from_iter(
            self.arguments()
                .chain(asked)
                .map(|param| (param, param.keys())),
        );
        let owner_of = |key: &str| owners.iter().find(|(_, keys)| keys.known.contains(&key));
        let known = || {
            owners
                .iter()
                .flat_map(|(_, keys)| keys.known.iter().copied())
        };
        let mut guesses = 0..MAX_GUESSES;
        given.to_mut().retain(|key, value| {
            let owner = owner_of(key)
                .or_else(|| owners.iter().find(|(_, keys)| keys.open))
                .or_else(|| {
                    guesses.next()?;
                    let has_alias = |(param, _): &&(&Param, _)| param.has_alias(key, value, limits);
                    let by_alias = owners.iter().find(has_alias);
                    by_alias.or_else(|| owner_of(convert::nearest(key, known())?))
                });
            let Some((param, _)) = owner.filter(|(param, _)| param.field.flatten) else {
                return true;
            };
            taken
                .entry(param.field.name)
                .or_default()
                .insert(key.clone(), value.take());
            false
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
