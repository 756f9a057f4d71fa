//! Refuses a value from a resource's URI that would leave a directory which it is joined to.

use serde_json::Value;

use super::{Halt, Round};
use crate::call::event::Reason;
use crate::call::request::Request;
use crate::call::tool::{Arguments, Typed};
use crate::value::json::for_each_text;
use crate::value::wording::clipped;

impl Round {
    /// What the person has typed of the argument that this round completes.
    ///
    /// An expression may join it to a directory's path as well, so it is checked as the value would be.
    pub fn typed(&self) -> Result<&str, Halt> {
        let Some(typed) = self.tool().extensions.get::<Typed>() else {
            return Ok("");
        };
        if typed.is_confined {
            check_value(typed.argument, &typed.text.as_str().into())?;
        }
        Ok(&typed.text)
    }
}

/// Checks the values as the function will get them, since a conversion may trim or unquote one.
pub(super) fn check(request: &Request, converted: &Arguments) -> Result<(), Halt> {
    for param in request.tool.params.iter().filter(|param| !param.is_raw) {
        let field = &param.field;
        // A default is the author's own, so only what the URI has given is checked.
        let is_sent = |key: &str| request.sent.object.contains_key(key);
        match converted.get(field.name) {
            Some(Value::Object(flattened)) if field.flatten => {
                // A key that is gone was an alias. It may be any field's, so all are checked.
                let mut sent = request.sent.object.keys();
                let has_alias =
                    sent.any(|key| !flattened.contains_key(key) && converted.get(key).is_none());
                for (key, value) in flattened {
                    if has_alias || is_sent(key) {
                        check_value(key, value)?;
                    }
                }
            }
            Some(value) if field.flatten || is_sent(field.name) => check_value(field.name, value)?,
            Some(value) if field.aliases.iter().any(|alias| is_sent(alias)) => {
                check_value(field.name, value)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_value(name: &str, value: &Value) -> Result<(), Halt> {
    let mut found = None;
    for_each_text(value, &mut |text| found = found.or(fault(text)));
    let Some(fault) = found else {
        return Ok(());
    };
    let name = clipped(name);
    Err(Halt::refuse(
        Reason::BadArguments,
        format_args!(
            "- `{name}`: {fault}, which a value in a URI may only if the server marks its parameter `raw`"
        ),
    ))
}

/// How a text would leave a directory, if it would.
///
/// Windows' separator and drives count everywhere, since a value may be passed on to such a system.
fn fault(text: &str) -> Option<&'static str> {
    let is_separator = |c| c == '/' || c == '\\';
    let after_drive = text.strip_prefix(|c: char| c.is_ascii_alphabetic());
    let after_drive = after_drive.and_then(|rest| rest.strip_prefix(':'));
    let mut segments = text.split(is_separator);
    if segments.any(|segment| segment.trim() == "..") {
        Some("has a `..` segment")
    } else if text.trim_start().starts_with(is_separator) {
        Some("starts with a separator")
    } else if after_drive.is_some_and(|path| cfg!(windows) || path.starts_with(is_separator)) {
        Some("starts with a drive")
    } else if text.contains('\0') {
        Some("holds a NUL")
    } else {
        None
    }
}
