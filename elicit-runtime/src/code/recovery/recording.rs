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
        let decoded = Encoding::for_bom(log).map(|_| UTF_8.decode(log).0);
        Self::parse(decoded.as_deref().map_or(log, str::as_bytes)).map_err(RecoveryError)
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
        let mut errors = self
            .entries
            .iter()
            .map(|entry| entry.error.as_ref())
            .enumerate();
        if let Some((index, reason)) = errors.find_map(|(index, error)| Some((index, error?))) {
            return Err(blame(index, reason));
        }
        program(package_name, &self.entries)
            .assemble()
            .map_err(|whole| {
                // The assembler counts steps and knows no tools, so each call is tried alone.
                let mut alone = self.entries.chunks(1).enumerate();
                let culprit = alone.find_map(|(index, entry)| {
                    Some(blame(index, &program("alone", entry).assemble().err()?))
                });
                culprit.unwrap_or_else(|| RecoveryError(whole.to_string()))
            })
    }

    fn parse(log: &[u8]) -> Result<Self, String> {
        // A crash can leave half a character, or zeros, where the end of a file was to be written.
        let log = log.strip_suffix("\u{fffd}".as_bytes()).unwrap_or(log);
        let end = log
            .iter()
            .rposition(|&byte| byte != 0 && !byte.is_ascii_whitespace());
        let log = &log[..end.map_or(0, |last| last + 1)];
        let line_end = if log.contains(&b'\n') { b'\n' } else { b'\r' };
        let mut lines = (1..)
            .zip(log.split(|&byte| byte == line_end).map(<[u8]>::trim_ascii))
            .filter(|(_, line)| !line.is_empty())
            .peekable();

        let header = lines
            .next()
            .and_then(|(_, line)| serde_json::from_slice(line).ok());
        let Header { elicit_log } = header.ok_or(
            "this is not a log of calls: it does not start with a line such as {\"elicit_log\":1}",
        )?;
        if !(1..=VERSION).contains(&elicit_log) {
            return Err(format!(
                "the log has version {elicit_log}, and this release reads up to version {VERSION}"
            ));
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
                    return Err(format!("line {number} of the log is not one call: {cause}"));
                }
            }
        }
        Ok(recording)
    }
}

fn program(package_name: &str, entries: &[Entry]) -> Program {
    let mut program = Program::new(package_name);
    for entry in entries {
        program = entry
            .items
            .iter()
            .map(Code::new)
            .fold(program, Program::item);
        program = entry
            .needs
            .iter()
            .map(Into::into)
            .fold(program, Program::needing);
    }
    // From the end, since later steps decide whether a variable is `mut`, or is used at all.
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
        let pattern = |name: &String| match (self.uses.remove(name), self.changes.remove(name)) {
            (_, true) => format!("mut {name}"),
            (true, _) => name.clone(),
            _ => format!("_{name}"),
        };
        let patterns: Vec<_> = step.binds.iter().map(pattern).collect();
        self.uses.extend(&step.uses);
        self.changes.extend(&step.changes);
        let code = Code::new(&step.code);
        match patterns.as_slice() {
            [] => code,
            [pattern] => code.between(&format!("let {pattern} = "), ""),
            patterns => code.between(&format!("let ({}) = ", patterns.join(", ")), ""),
        }
        // On its own line, in case the code ends in a comment.
        .between("", if patterns.is_empty() { "" } else { "\n;" })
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
