//! Puts values and other code into a template of Rust source.

use std::cell::RefCell;

use super::{Code, NoLiteral, ToCodeLiteral};

/// Writes [`Code`](crate::literal::Code) as `format!` writes a string.
///
/// Each argument is written as its literal, so text cannot turn into code. A `Code` is put in as it
/// is. The result needs every crate that its arguments need, and is a `Result<Code, NoLiteral>`.
///
/// ```
/// use elicit_runtime::{code, literal::Code};
///
/// let name = "a \"quoted\" name";
/// let check = Code::fragment("|line| line.is_empty()");
/// let call = code!("skip({}, {})", name, check)?;
/// assert_eq!(call.source(), r#"skip("a \"quoted\" name", |line| line.is_empty())"#);
/// # Ok::<(), elicit_runtime::literal::NoLiteral>(())
/// ```
#[macro_export]
macro_rules! code {
    ($template:literal $(,)?) => {
        $crate::__private::Splices::default().around(::std::format!(::core::concat!($template)))
    };
    ($template:literal $(, $argument:expr)+ $(,)?) => {{
        use $crate::ToCodeLiteral as _;
        let splices = $crate::__private::Splices::default();
        // `concat!` turns off `{name}`, which would write a variable's text as code.
        let source = ::std::format!(::core::concat!($template) $(, splices.add((&$argument).to_code_literal()))+);
        splices.around(source)
    }};
}

/// The arguments of one `code!`.
#[derive(Debug, Default)]
pub struct Splices(RefCell<Vec<Result<Code, NoLiteral>>>);

impl Splices {
    /// Notes an argument, and gives its source.
    pub fn add(&self, code: Result<Code, NoLiteral>) -> String {
        let source = code.as_ref().map(Code::to_string).unwrap_or_default();
        self.0.borrow_mut().push(code);
        source
    }

    /// The filled template, needing what the arguments need.
    pub fn around(self, source: String) -> Result<Code, NoLiteral> {
        let mut code = Code::new(source);
        for part in self.0.into_inner() {
            code = code.needing_all_of(&part?);
        }
        Ok(code)
    }
}

/// Code stands for itself.
impl ToCodeLiteral for Code {
    fn to_code_literal(&self) -> Result<Code, NoLiteral> {
        Ok(self.clone())
    }
}
