//! Reads the model's arguments for a tool, and describes them to it.

use serde_json::{Map, Value};

use super::{FilledBy, Param, Tool};
use crate::limits::Limits;
use crate::value::convert::{self, Fault};
use crate::value::schema;
use crate::value::shape::Field;

impl Tool {
    fn arguments(&self) -> impl Iterator<Item = &Param> {
        self.params
            .iter()
            .filter(|param| param.filled_by != FilledBy::Person)
    }

    pub(crate) fn input_schema(&self) -> Map<String, Value> {
        let inputs = self.arguments().map(|param| schema::Input {
            field: &param.field,
            foreign: param.foreign,
            partial: param.filled_by == FilledBy::Both,
        });
        schema::input(&inputs.collect::<Vec<_>>())
    }

    /// Converts the arguments. An `ask_missing` one that a person could mend is left as it came.
    pub(crate) fn read_arguments(
        &self,
        given: &Map<String, Value>,
        limits: &Limits,
    ) -> Result<Map<String, Value>, Vec<Fault>> {
        let as_read = |param: &Param| match param.filled_by {
            FilledBy::Both => Field::new::<Option<Value>>(param.field.name),
            _ => param.field,
        };
        let fields: Vec<Field> = self.arguments().map(as_read).collect();
        let mut result = convert::arguments(&fields, given, limits);

        for fault in result.as_mut().err().into_iter().flatten() {
            if self
                .asked()
                .any(|param| param.filled_by == FilledBy::Person && param.field.name == fault.path)
            {
                fault.reason = "the user is asked for this; leave it out".to_owned();
            }
        }

        for Param { field, .. } in self
            .arguments()
            .filter(|param| param.filled_by == FilledBy::Both)
        {
            let Some(value) = given.get(field.name).filter(|value| !value.is_null()) else {
                continue;
            };
            match (convert::field(field, value, limits), &mut result) {
                (Ok(value), Ok(arguments)) => _ = arguments.insert(field.name.to_owned(), value),
                (Ok(_), Err(_)) => {}
                (Err(faults), _) => {
                    let fatal = faults.into_iter().filter(|fault| fault.fatal);
                    let mut fatal: Vec<_> = fatal.map(|fault| under(field.name, fault)).collect();
                    match &mut result {
                        Err(faults) => faults.append(&mut fatal),
                        Ok(_) if fatal.is_empty() => {}
                        Ok(_) => result = Err(fatal),
                    }
                }
            }
        }
        result
    }
}

fn under(name: &str, fault: Fault) -> Fault {
    let dot = if fault.path.is_empty() { "" } else { "." };
    Fault {
        path: format!("{name}{dot}{}", fault.path),
        ..fault
    }
}
