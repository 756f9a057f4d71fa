//! People who answer forms by a rule.

use std::collections::VecDeque;
use std::sync::Mutex;

use elicit_runtime::form::{Field, Form, Reply};
use elicit_runtime::testing::{Script, Value};
use elicit_runtime::{Communicator, ElicitError};

/// Answers each form with those entries of `pool` that it asks for.
pub(crate) fn from_pool(pool: Value) -> Script {
    Script::new().otherwise(move |form| picked(&pool, form))
}

pub(crate) fn picked(pool: &Value, form: &Form) -> Reply {
    let answer = |field: &Field| Some((field.key.clone(), pool.get(&field.key)?.clone()));
    Reply::Accept(form.fields.iter().filter_map(answer).collect())
}

/// Sends these answers in turn, and then the last again, even under keys that were not asked.
pub(crate) struct Careless(Mutex<VecDeque<Value>>);

impl Careless {
    pub(crate) fn new(answers: impl IntoIterator<Item = Value>) -> Self {
        Self(Mutex::new(answers.into_iter().collect()))
    }
}

impl Communicator for Careless {
    async fn ask(&self, _: &Form) -> Result<Reply, ElicitError> {
        let mut left = self.0.lock().unwrap();
        let answers = left[0].clone();
        if left.len() > 1 {
            left.pop_front();
        }
        Ok(Reply::accept(answers))
    }
}
