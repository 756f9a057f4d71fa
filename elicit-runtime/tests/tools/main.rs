//! Tools, their questions and their approvals, through a client on the wire.

mod parameters;

use elicit_runtime::form::Form;

fn keys(form: &Form) -> Vec<&str> {
    form.fields.iter().map(|field| &*field.key).collect()
}
