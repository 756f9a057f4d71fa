//! Reads a saved log, and turns recorded calls into a project.

use std::collections::HashSet;
use std::fmt;

use encoding_rs::{Encoding, UTF_8};

use super::log::{Entry, Header, Step, VERSION};
use crate::code::program::{Program, Project};
use crate::value::escape::escaped;
use crate::value::literal::Code;

/// One caller's successful calls, in order.
///
/// ```
/// let log = br#"{"elicit_log":1}
/// {"tool":"greet","steps":[{"code":"println!(\"hello\")"}]}
/// "#;
/// let project = elicit_runtime::Recording::read(log)?.project("greeter")?;
/// assert!(project.main_rs.contains("    println!(\"hello\");\n"));
/// # Ok::<(), elicit_runtime::RecoveryError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Recording {
    pub(super) entries: Vec<Entry>,
    torn_line: Option<usize>,
}

/// A log cannot be read, or its calls make no program.
#[derive(Clone, PartialEq, Eq)]
pub struct RecoveryError(String);

impl Recording {
    /// Reads a log that this release, or any earlier one, has saved.
    ///
    /// A log holds source code, so trust it as you would the program.
    ///
    /// # Errors
    ///
    /// A file that is no log, a later version, or a damaged line. A last line that was cut short
    /// is no error: see [`torn_line`](Self::torn_line).
    pub fn read(log: impl AsRef<[u8]>) -> Result<Self, RecoveryError> {
        let log = log.as_ref();
        // An editor or a shell may have saved it with a byte order mark, as UTF-8 or UTF-16.
        if Encoding::for_bom(log).is_some() {
            let (decoded, _, _) = UTF_8.decode(log);
            return Self::parse(decoded.as_bytes());
        }
        Self::parse(log)
    }

    /// The number of the last line, if it was cut short and so left out.
    pub fn torn_line(&self) -> Option<usize> {
        self.torn_line
    }

    /// The name of the tool in each call.
    pub fn tools(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(|entry| entry.tool.as_str())
    }

    /// The program that makes the same calls without MCP.
    ///
    /// # Errors
    ///
    /// A call that has no code, by its tool's name; a bad package name; crates that disagree.
    pub fn project(&self, package_name: &str) -> Result<Project, RecoveryError> {
        let blame = |index: usize, reason: &dyn fmt::Display| {
            let tool = escaped(&self.entries[index].tool);
            RecoveryError(format!(
                "call {} to `{tool}` cannot be written as code: {reason}",
                index + 1
            ))
        };
        for (index, entry) in self.entries.iter().enumerate() {
            if let Some(reason) = &entry.error {
                return Err(blame(index, reason));
            }
        }
        let failure = match program(package_name, &self.entries).assemble() {
            Ok(project) => return Ok(project),
            Err(failure) => failure,
        };
        // The assembler counts steps and knows no tools, so each call is tried alone.
        for (index, entry) in self.entries.chunks(1).enumerate() {
            if let Err(reason) = program("alone", entry).assemble() {
                return Err(blame(index, &reason));
            }
        }
        Err(RecoveryError(failure.to_string()))
    }

    fn parse(log: &[u8]) -> Result<Self, RecoveryError> {
        let mut lines = numbered_lines(log).peekable();
        let (_, first) = lines.next().unwrap_or_default();
        let Ok(Header { elicit_log }) = serde_json::from_slice(first) else {
            let message = "this is not a log of calls: it does not start with a line such as {\"elicit_log\":1}";
            return Err(RecoveryError(message.to_owned()));
        };
        if !(1..=VERSION).contains(&elicit_log) {
            return Err(RecoveryError(format!(
                "the log has version {elicit_log}, and this release reads up to version {VERSION}"
            )));
        }
        let mut recording = Self::default();
        while let Some((number, line)) = lines.next() {
            match serde_json::from_slice(line) {
                Ok(entry) => recording.entries.push(entry),
                Err(error) if error.is_eof() && lines.peek().is_none() => {
                    recording.torn_line = Some(number);
                }
                Err(error) => {
                    let cause = error.to_string().replace(" at line 1 column", " at column");
                    let message = format!("line {number} of the log is not one call: {cause}");
                    return Err(RecoveryError(message));
                }
            }
        }
        Ok(recording)
    }
}

/// The lines that are not blank, each with its number.
fn numbered_lines(log: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    // A crash can leave half a character, or zeros, where the end of a file was to be written.
    let mut log = log.strip_suffix("\u{fffd}".as_bytes()).unwrap_or(log);
    while let [rest @ .., last] = log
        && (*last == 0 || last.is_ascii_whitespace())
    {
        log = rest;
    }
    let line_end = if log.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = log
        .split(move |&byte| byte == line_end)
        .map(<[u8]>::trim_ascii);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

fn program(package_name: &str, entries: &[Entry]) -> Program {
    let mut program = Program::new(package_name);
    for entry in entries {
        for item in &entry.items {
            program = program.item(Code::new(item));
        }
        for need in &entry.needs {
            program = program.needing(need.into());
        }
    }
    // The steps are written from the end, since later ones decide whether a variable is `mut`, or is used at all.
    let mut later = Later::default();
    let steps = entries.iter().flat_map(|entry| &entry.steps).rev();
    let statements: Vec<_> = steps.map(|step| later.statement(step)).collect();
    statements.into_iter().rev().fold(program, Program::step)
}

/// What the steps after this one do with variables.
#[derive(Default)]
struct Later<'a> {
    uses: HashSet<&'a String>,
    changes: HashSet<&'a String>,
}

impl<'a> Later<'a> {
    fn statement(&mut self, step: &'a Step) -> Code {
        let patterns: Vec<_> = step.binds.iter().map(|name| self.pattern(name)).collect();
        self.uses.extend(&step.uses);
        self.changes.extend(&step.changes);
        let code = Code::new(&step.code);
        let pattern = match patterns.as_slice() {
            [] => return code,
            [one] => one.clone(),
            several => format!("({})", several.join(", ")),
        };
        // The `;` has a line of its own, in case the code ends in a comment.
        code.between(&format!("let {pattern} = "), "\n;")
    }

    /// The pattern that binds a variable. Earlier steps know nothing of that variable.
    fn pattern(&mut self, name: &String) -> String {
        let is_used = self.uses.remove(name);
        if self.changes.remove(name) {
            format!("mut {name}")
        } else if is_used {
            name.clone()
        } else {
            format!("_{name}")
        }
    }
}

impl fmt::Display for RecoveryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, since this is what `main` prints.
impl fmt::Debug for RecoveryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for RecoveryError {}
