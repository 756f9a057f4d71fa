//! Tools that take Rust code. The `Fragments` plugin has the others.

use elicit_runtime::literal::{Code, Emitted};
use elicit_runtime::{ToolError, code, elicit};

/// Count the bytes of some expressions.
#[elicit(tool, read_only)]
fn measure_code(#[elicit(code)] code: &str, #[elicit(default)] more: Vec<Expression>) -> usize {
    code.len() + more.iter().map(|more| more.0.len()).sum::<usize>()
}

/// Write an array of some expressions and numbers.
#[elicit(tool, read_only)]
fn array_code(expressions: Vec<Expression>, numbers: Vec<u8>) -> Result<Emitted, ToolError> {
    let items = Code::list(expressions.iter().map(|item| Code::fragment(&item.0)));
    Emitted::new(&code!("([{}], {})", items, numbers)?)
}

#[elicit(code)]
struct Expression(String);

/// A call of `run`.
#[elicit(descriptor = "job", emit = "run({action})")]
struct Job {
    #[elicit(code)]
    action: String,
}
