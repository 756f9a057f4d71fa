//! Writes a node as text that reads the same as Markdown and as plain text.
//!
//! Rows and lists are bullets, which stay apart even where a host joins all lines into one. Each text of
//! the value is inert, in a code span or in a fenced block.

use std::fmt::Write;

use super::node::Node;
use crate::value::message::quoted;

/// Some Markdown parsers drop lists that are nested deeper than this.
const MOST_LEVELS: usize = 8;

/// A longer cell pushes the rest of its own row aside, so that it does not widen every row.
const WIDEST_COLUMN: usize = 40;

const ARROW: char = '→';

/// The text has no line break at its end.
pub(super) fn write(node: &Node) -> String {
    let mut writer = Writer::default();
    writer.node(node);
    let mut text = writer.text;
    text.pop();
    if node.depth() > MOST_LEVELS {
        return fenced(&text, "");
    }
    text
}

/// Puts a text into a fenced block that nothing in it can close.
pub(super) fn fenced(text: &str, language: &str) -> String {
    let mut longest = 2;
    let mut rest = text;
    while let Some(start) = rest.find('`') {
        let after = rest[start..].trim_start_matches('`');
        longest = longest.max(rest.len() - start - after.len());
        rest = after;
    }
    let fence = "`".repeat(longest + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

#[derive(Default)]
struct Writer {
    text: String,
    level: usize,
}

impl Writer {
    fn node(&mut self, node: &Node) {
        if let Some(text) = inline(node) {
            return self.lines(&text);
        }
        match node {
            Node::Block(text) => self.lines(&fenced(text.strip_suffix('\n').unwrap_or(text), "")),
            Node::Rows(rows) => {
                for row in rows {
                    self.labelled(&quoted(&row.label), &row.value);
                }
            }
            Node::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    match inline(item) {
                        Some(text) => self.lines(&format!("- {text}")),
                        None => self.labelled(&format!("Item {}", index + 1), item),
                    }
                }
            }
            Node::Table { columns, rows } => self.lines(&fenced(&table(columns, rows), "")),
            Node::Change(sides) => {
                self.labelled("Before", &sides[0]);
                self.labelled("After", &sides[1]);
            }
            Node::Diff { lines, .. } => {
                let mut text = String::new();
                for line in lines {
                    _ = writeln!(text, "{} {}", line.sign.mark(), line.text);
                }
                text.pop();
                self.lines(&fenced(&text, "diff"));
            }
            Node::Line(_) | Node::Number(_) | Node::Remark(_) => {}
        }
    }

    fn labelled(&mut self, label: &str, value: &Node) {
        if let Some(text) = inline(value) {
            return self.lines(&format!("- {label}: {text}"));
        }
        self.lines(&format!("- {label}:"));
        self.level += 1;
        self.node(value);
        self.level -= 1;
    }

    fn lines(&mut self, text: &str) {
        for line in text.split('\n') {
            self.text.extend(std::iter::repeat_n("  ", self.level));
            self.text += line;
            self.text.push('\n');
        }
    }
}

/// The node on one line, if it fits on one.
fn inline(node: &Node) -> Option<String> {
    match node {
        // `quoted` takes an arrow for a letter, but here it could pass for that of a change.
        Node::Line(text) if text.contains(ARROW) && quoted(text) == *text => {
            Some(format!("`{text}`"))
        }
        Node::Line(text) | Node::Number(text) => Some(quoted(text)),
        // A text that is spelled the same goes into a code span, for its brackets.
        Node::Remark(words) => Some(format!("({words})")),
        Node::Change(sides) => {
            let before = inline(&sides[0])?;
            let after = inline(&sides[1])?;
            Some(format!("{before} {ARROW} {after}"))
        }
        _ => None,
    }
}

fn table(columns: &[String], rows: &[Vec<Node>]) -> String {
    let mut lines = vec![Vec::from_iter(columns.iter().map(|text| cell_text(text)))];
    lines.extend(rows.iter().map(|row| row.iter().map(cell).collect()));
    let mut rule = Vec::new();
    for index in 0..columns.len() {
        let lengths = lines.iter().map(|cells| cells[index].chars().count());
        let width = lengths.fold(1, usize::max).min(WIDEST_COLUMN);
        let is_numeric = rows.iter().all(|row| !matches!(row[index], Node::Line(_)));
        for cells in &mut lines {
            let text = &cells[index];
            cells[index] = if is_numeric {
                format!("{text:>width$}")
            } else {
                format!("{text:<width$}")
            };
        }
        rule.push("-".repeat(width));
    }
    lines.insert(1, rule);
    let lines = lines
        .iter()
        .map(|cells| format!("| {} |", cells.join(" | ")));
    Vec::from_iter(lines).join("\n")
}

fn cell(node: &Node) -> String {
    match node {
        Node::Line(text) | Node::Number(text) => cell_text(text),
        other => inline(other).unwrap_or_default(),
    }
}

/// Puts quotes around a text that could pass for two cells, or for a remark.
fn cell_text(text: &str) -> String {
    if text.contains('|') || (text.starts_with('(') && text.ends_with(')')) {
        return format!("\"{}\"", text.replace('"', "\"\""));
    }
    text.to_owned()
}
