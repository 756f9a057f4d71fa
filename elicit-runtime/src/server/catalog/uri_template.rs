//! Matches a URI against a template of RFC 6570: `{name}`, `{+path}`, and `{?a,b}` at the end.

use percent_encoding::percent_decode_str;
use regex_lite::Regex;
use serde_json::{Map, Value};

use crate::value::wording::clipped;

/// A longer URI matches nothing, which bounds the time that matching takes.
const URI_BYTES: usize = 16 << 10;

pub(crate) struct UriTemplate {
    /// With a group for each of `names`, and one more for the query if it takes one.
    pub(crate) pattern: Regex,
    names: Vec<String>,
    /// Those of `names` that stand in the fixed text's own query, where `&` starts the next key.
    in_query: Vec<String>,
    /// The keys that its query may have.
    query: Vec<String>,
    /// Of two templates that match, the one with more fixed text, and then with fewer `+`, is meant.
    pub(crate) precision: (usize, isize),
}

impl UriTemplate {
    /// An expression of any other kind matches any text. Only a fallback's templates can have one.
    pub(crate) fn new(template: &str) -> Option<Self> {
        let (mut pattern, mut rest) = (String::from("(?s)^"), template);
        let (mut names, mut query, mut precision) = (Vec::new(), Vec::new(), (0, 0));
        let mut in_query = Vec::new();
        let mut has_query = false;
        while let Some((fixed, after)) = rest.split_once('{') {
            has_query |= fixed.contains('?');
            let expression;
            (expression, rest) = after.split_once('}')?;
            precision.0 += fixed.len();
            pattern += &regex_lite::escape(fixed);
            let name = expression.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '_');
            let operator = &expression[..expression.len() - name.len()];
            if operator == "?" && rest.is_empty() {
                query = name.split(',').map(str::to_owned).collect();
                pattern += r"(?:\?([^#]*))?";
                continue;
            }
            names.push(name.to_owned());
            if has_query && operator.is_empty() {
                in_query.push(name.to_owned());
            }
            precision.1 -= isize::from(!operator.is_empty());
            pattern += match operator {
                "" => "([^/?#]+)",
                "+" if rest.contains("{?") => "([^?#]+)",
                "+" => "(.+)",
                _ => "(.*)",
            };
        }
        precision.0 += rest.len();
        Some(Self {
            pattern: Regex::new(&format!("{pattern}{}$", regex_lite::escape(rest))).ok()?,
            names,
            in_query,
            query,
            precision,
        })
    }

    pub(crate) fn matches(&self, uri: &str) -> bool {
        uri.len() <= URI_BYTES && self.pattern.is_match(uri)
    }

    /// The values in a URI that matches, each decoded once.
    pub(crate) fn values(&self, uri: &str) -> Result<Map<String, Value>, String> {
        let groups = self.pattern.captures(uri);
        let group = |index| groups.as_ref()?.get(index).map(|group| group.as_str());
        let named =
            (self.names.iter().zip(1..)).filter_map(|(name, at)| Some((&**name, group(at)?)));
        let pairs = group(self.names.len() + 1).unwrap_or_default().split('&');
        let pairs = pairs.filter(|pair| !pair.is_empty());
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));

        let mut values = Map::new();
        for (index, (name, encoded)) in named.chain(pairs).enumerate() {
            let is_known = index < self.names.len() || self.query.iter().any(|key| key == name);
            let has_next_key = encoded.contains('&') && self.in_query.iter().any(|it| it == name);
            let fault = match percent_decode_str(encoded).decode_utf8() {
                _ if !is_known => "the template has no such key",
                _ if values.contains_key(name) => "it is given twice",
                _ if has_next_key => "another key follows it; write an `&` of its own as `%26`",
                Err(_) => "its percent-encoding is not UTF-8",
                Ok(value) => {
                    values.insert(name.to_owned(), value.into());
                    continue;
                }
            };
            return Err(format!(
                "This request ran nothing. Correct `{}` in the URI: {fault}.",
                clipped(name)
            ));
        }
        Ok(values)
    }
}
