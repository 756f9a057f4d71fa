//! Finds the places in a message where a code span would not keep a placeholder's value as text.

/// Where the placeholder between `before` and `after` stands, if a value could break out there.
/// Both have a plain word in place of any other placeholder.
pub(super) fn unprotected(before: &str, after: &str) -> Option<&'static str> {
    let (outside, code) = split_code(before, after);
    match code {
        Code::Fenced => return None,
        Code::OverLines => return Some("between backticks that are on different lines"),
        Code::None | Code::Span => {}
    }
    let paragraph = outside.rsplit("\n\n").next().unwrap_or_default();
    let rest_of_paragraph = after.split("\n\n").next().unwrap_or_default();
    let mut other_lines = paragraph.lines().chain(rest_of_paragraph.lines().skip(1));
    if other_lines.any(is_table_rule) {
        Some("in a table")
    } else if is_in_a_target(paragraph) || paragraph.lines().any(is_link_definition) {
        Some("in a link's target")
    } else if text_after(paragraph, "![").is_some_and(|text| !text.contains(']')) {
        Some("in an image")
    } else if is_in_a_tag(paragraph) || outside.lines().any(starts_html) {
        Some("in HTML")
    } else {
        None
    }
}

/// The author's own code around a placeholder.
enum Code {
    None,
    Span,
    Fenced,
    /// Markdown divides text into blocks first, so a value at the start of a line would end it.
    OverLines,
}

/// Gives `before` without its code, and the code that is open at its end. Backticks are paired as
/// the runtime pairs them.
fn split_code(mut before: &str, after: &str) -> (String, Code) {
    let mut outside = String::new();
    while let Some((start, length)) = backtick_runs(before).next() {
        outside.push_str(&before[..start]);
        let inside = &before[start + length..];
        let closing = |text| backtick_runs(text).find(|&(_, other)| other == length);
        if let Some((end, _)) = closing(inside) {
            outside.push_str("code");
            before = &inside[end + length..];
        } else if let Some((end, _)) = closing(after) {
            let indent = outside.rsplit('\n').next().unwrap_or_default();
            let code = open_code(indent, length, inside, &after[..end]);
            return (outside, code);
        } else {
            before = inside;
        }
    }
    (outside + before, Code::None)
}

/// The kind of code that `backticks` backticks open after `indent`, where the code has the text
/// `before` and `after` the placeholder.
fn open_code(indent: &str, backticks: usize, before: &str, after: &str) -> Code {
    let is_fence = backticks >= 3 && indent.chars().all(|c| c == ' ');
    match before.rsplit_once('\n') {
        // A line that is indented less than its fence may end a list item, and the fence with it.
        Some((_, line)) if is_fence && line.starts_with(indent) => Code::Fenced,
        None if !after.contains('\n') => Code::Span,
        _ => Code::OverLines,
    }
}

/// The start and the length of each run of backticks.
fn backtick_runs(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let mut searched = 0;
    std::iter::from_fn(move || {
        let start = searched + text[searched..].find('`')?;
        let length = text[start..].chars().take_while(|&c| c == '`').count();
        searched = start + length;
        Some((start, length))
    })
}

/// What follows the last `marker`.
fn text_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.rsplit_once(marker).map(|(_, after)| after)
}

/// The line of dashes under a table's head.
fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-:> \t".contains(c))
}

/// Whether the paragraph ends inside the `(…)` or the second `[…]` of a link.
fn is_in_a_target(paragraph: &str) -> bool {
    let is_open = |target: &str| target.matches(')').count() <= target.matches('(').count();
    text_after(paragraph, "](").is_some_and(is_open)
        || text_after(paragraph, "][").is_some_and(|label| !label.contains(']'))
}

/// Whether the line starts as `[label]: …` does.
fn is_link_definition(line: &str) -> bool {
    let label = line.trim_start().strip_prefix('[');
    let rest = label.and_then(|label| label.split_once(']'));
    rest.is_some_and(|(_, rest)| rest.starts_with(':'))
}

/// Whether the paragraph ends inside a tag. The runtime takes a `<` in the value's own word into the
/// value's code span, so a tag counts only if it has a space, or is a comment or an instruction.
fn is_in_a_tag(paragraph: &str) -> bool {
    paragraph.match_indices('<').any(|(start, _)| {
        let tag = &paragraph[start..];
        let is_open = opens_html(tag) && !tag.contains('>');
        is_open && (tag.contains(char::is_whitespace) || tag[1..].starts_with(['!', '?']))
    })
}

/// A line that starts with a tag may begin a block of HTML, in which backticks mean nothing.
fn starts_html(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '>', '-', '*']);
    let first_word = line.split([' ', '>']).next().unwrap_or_default();
    opens_html(line) && !first_word.contains([':', '@'])
}

fn opens_html(text: &str) -> bool {
    let name = text.strip_prefix('<').unwrap_or_default();
    name.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c))
}

#[cfg(test)]
mod tests {
    use super::unprotected;

    #[test]
    fn a_placeholder_is_refused_only_where_a_value_could_break_out() {
        for (message, place) in [
            ("Item | Price\n---|---\n{} | $9", Some("table")),
            ("| {} | Price |\n|:--|--:|", Some("table")),
            ("a | b\n-|-\n`{}` | c", Some("table")),
            ("a | b\n-|-\nc | d\n\nBuy {}?", None),
            ("Buy {}?\n\na | b\n-|-\nc | d", None),
            ("Pipe {} | sort?", None),
            ("[Pay](https://example.com/{})", Some("target")),
            ("[Pay](https://example.com/(a)/{})", Some("target")),
            ("[Pay](a \"{}\")", Some("target")),
            ("[Pay][{}]", Some("target")),
            ("[Pay]\n\n[pay]: https://example.com/{}", Some("target")),
            ("[Pay](https://example.com) for {}?", None),
            ("[{}](https://example.com)", None),
            ("Run `a[0]({})`?", None),
            ("![{}](a.png)", Some("image")),
            ("See <a href=\"{}\">this</a>", Some("HTML")),
            ("<details>\n{}\n</details>", Some("HTML")),
            ("See <!--{}-->", Some("HTML")),
            ("Mail <{}>, or see <https://example.com/{}>", None),
            ("Is 1 < {}?", None),
            ("Run `a\n{}`?", Some("backticks")),
            ("```{}\ncode\n```", Some("backticks")),
            ("- a\n  ```\n{}\n  ```", Some("backticks")),
            ("- a\n  ```\n  {}\n  ```", None),
            ("Run this?\n```sql\n{}\n-|-\n```", None),
        ] {
            let (before, after) = message.rsplit_once("{}").unwrap();
            let found = unprotected(&before.replace("{}", "word"), after);
            let is_right = match place {
                Some(place) => found.is_some_and(|found| found.contains(place)),
                None => found.is_none(),
            };
            assert!(is_right, "{message:?}: {found:?}");
        }
    }
}
