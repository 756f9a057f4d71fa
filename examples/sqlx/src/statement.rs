//! SQL and its parameters, checked before they reach a connection.

use elicit_runtime::serde_json::Value;
use elicit_runtime::{ToolError, elicit};

use crate::driver::Wanted;

/// A value for a placeholder: text, a number, a boolean or null. Placeholders are `$1`, `$2` and so on.
#[elicit(validate = |param: &Param| Bound::try_from(&param.0).map(drop))]
pub(crate) struct Param(Value);

pub(crate) type Params = Option<Vec<Param>>;

/// A parameter, in the type that it is bound as.
pub(crate) enum Bound {
    Null,
    Bool(bool),
    Integer(i64),
    Real(f64),
    Text(String),
}

impl TryFrom<&Value> for Bound {
    type Error = &'static str;

    fn try_from(json: &Value) -> Result<Self, Self::Error> {
        match json {
            Value::Null => Ok(Self::Null),
            Value::Bool(value) => Ok(Self::Bool(*value)),
            Value::String(text) => Ok(Self::Text(text.clone())),
            Value::Number(number) => {
                let real = number.as_f64().filter(|_| number.is_f64()).map(Self::Real);
                let integer = number.as_i64().map(Self::Integer);
                real.or(integer)
                    .ok_or("this integer needs more than 64 signed bits; send it as text")
            }
            _ => Err("expected text, a number, a boolean or null; send JSON as text"),
        }
    }
}

pub(crate) fn bound(params: &Params) -> Result<Vec<Bound>, &'static str> {
    params
        .iter()
        .flatten()
        .map(|param| Bound::try_from(&param.0))
        .collect()
}

pub(crate) struct Statement {
    pub(crate) sql: String,
    pub(crate) params: Vec<Bound>,
    pub(crate) wanted: Wanted,
    /// Whether it cannot run in a transaction, or has no effect there.
    pub(crate) stands_alone: bool,
}

impl Statement {
    pub(crate) fn new(sql: &str, params: Params, wanted: Wanted) -> Result<Self, ToolError> {
        if sql.contains('\0') {
            return Err("SQL cannot hold a NUL character. Pass such text in `params`.".into());
        }
        let statements = statements(sql);
        if statements.is_empty() {
            return Err("There is no statement in `sql`.".into());
        }
        if statements.len() > 1 && wanted != Wanted::Count {
            return Err("A query is one statement. Run the others with an `execute` tool.".into());
        }
        // One of these would leave a pooled connection, or a handle, in a state that nothing tracks.
        let controls = [
            "ABORT",
            "BEGIN",
            "COMMIT",
            "END",
            "RELEASE",
            "ROLLBACK",
            "SAVEPOINT",
            "START",
        ];
        if statements
            .iter()
            .any(|words| controls.contains(&&*words[0]))
        {
            return Err(
                "Use `sql__begin`, `sql__commit` and `sql__rollback` for transactions.".into(),
            );
        }
        let stands_alone = match &statements[..] {
            [words] => {
                let about_the_server =
                    |word: &String| ["DATABASE", "SYSTEM", "TABLESPACE"].contains(&&**word);
                ["PRAGMA", "VACUUM"].contains(&&*words[0])
                    || words.get(1).is_some_and(about_the_server)
                    || words.iter().any(|word| word == "CONCURRENTLY")
            }
            _ => false,
        };
        Ok(Self {
            sql: sql.to_owned(),
            params: bound(&params)?,
            wanted,
            stands_alone,
        })
    }
}

/// The bare words of each statement, in upper case.
///
/// This keeps callers from mistakes. What keeps SQLite inside its directory is the authorizer.
fn statements(sql: &str) -> Vec<Vec<String>> {
    let (mut all, mut words) = (Vec::new(), Vec::<String>::new());
    let mut rest = sql;
    let mut after_semicolon = false;
    // The body of a trigger, or of `BEGIN ATOMIC`, has semicolons of its own up to `; END`.
    let mut in_body = false;
    while let Some(first) = rest.chars().next() {
        let (token, is_word) = token(rest, first);
        rest = &rest[token.len()..];
        if is_word {
            let word = token.to_uppercase();
            match &*word {
                "BEGIN" => in_body |= words.iter().take(3).any(|word| word == "TRIGGER"),
                "ATOMIC" => in_body |= words.last().is_some_and(|word| word == "BEGIN"),
                "END" => in_body &= !after_semicolon,
                _ => {}
            }
            words.push(word);
            after_semicolon = false;
        } else if first == ';' {
            after_semicolon = true;
            if !in_body {
                all.push(std::mem::take(&mut words));
            }
        }
    }
    all.push(words);
    all.retain(|words| !words.is_empty());
    all
}

/// The word, comment, quotation or mark that `text` starts with, and whether it is a word.
fn token(text: &str, first: char) -> (&str, bool) {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let through = |from: usize, close: &str| {
        text[from..]
            .find(close)
            .map_or(text.len(), |at| from + at + close.len())
    };
    let end = match first {
        'e' | 'E' if text[1..].starts_with('\'') => {
            let mut escaped = false;
            let closes = |c| {
                let closes = c == '\'' && !escaped;
                escaped = c == '\\' && !escaped;
                closes
            };
            text[2..].find(closes).map_or(text.len(), |at| at + 3)
        }
        '\'' | '"' | '`' => through(1, &text[..1]),
        '-' if text.starts_with("--") => through(2, "\n"),
        '/' if text.starts_with("/*") => through(2, "*/"),
        '$' => {
            let after_tag = text[1..].trim_start_matches(is_letter);
            let tag = after_tag
                .starts_with('$')
                .then(|| &text[..=text.len() - after_tag.len()]);
            tag.map_or(1, |tag| through(tag.len(), tag))
        }
        _ if is_letter(first) => {
            let end = text
                .find(|c| !is_letter(c) && c != '$')
                .unwrap_or(text.len());
            return (&text[..end], true);
        }
        _ => first.len_utf8(),
    };
    (&text[..end], false)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::statements;

    /// One statement each, whatever they hold.
    const WHOLE: [&str; 9] = [
        "select 'a;''; commit'",
        "select \"a;b\", `c;d` -- ; rollback\n",
        "select /* ; begin */ $1, $2",
        "select E'\\'; end', '\\'",
        "do $$ begin; end $$",
        "do $é$ $$; $é$",
        "create temp trigger t after insert on a begin select case 1 when 1 then 2 end; delete from b; end",
        "create trigger t after insert on a execute function f()",
        "create function f() returns int begin atomic select 1; end",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn statements_are_counted_through_quotes_comments_and_bodies(
            parts in prop::collection::vec(prop::sample::select(&WHOLE[..]), 0..6),
            tail in "[eE'\"$;\\\\/*é -]{0,12}",
        ) {
            let script = parts.join(" ;; ");
            prop_assert_eq!(statements(&script).len(), parts.len());
            let with_tail = format!("{script};{tail}");
            prop_assert!(statements(&with_tail).len() >= parts.len());
        }
    }
}
