//! Reads a doc comment as the prose that a person or a model is shown.

use syn::{Attribute, Expr, Lit, Meta};

/// The comment up to its first heading or code block, with wrapped lines joined.
pub(crate) fn prose(attrs: &[Attribute]) -> Option<String> {
    let comments: Vec<String> = attrs.iter().filter_map(comment).collect();
    let lines = comments.iter().flat_map(|comment| comment.split('\n'));
    let mut prose = String::new();
    let mut after_blank = false;
    for line in lines.map(str::trim) {
        if line.starts_with("```") || (!prose.is_empty() && is_heading(line)) {
            break;
        }
        if !line.is_empty() && !prose.is_empty() {
            prose.push_str(match (after_blank, is_list_item(line)) {
                (true, _) => "\n\n",
                (false, true) => "\n",
                (false, false) => " ",
            });
        }
        prose.push_str(line);
        after_blank = line.is_empty();
    }
    (!prose.is_empty()).then_some(prose)
}

fn comment(attr: &Attribute) -> Option<String> {
    let Meta::NameValue(pair) = &attr.meta else {
        return None;
    };
    let mut value = &pair.value;
    while let Expr::Group(group) = value {
        value = &group.expr;
    }
    match value {
        Expr::Lit(literal) if pair.path.is_ident("doc") => match &literal.lit {
            Lit::Str(text) => Some(text.value()),
            _ => None,
        },
        _ => None,
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn is_list_item(line: &str) -> bool {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with("- ") || line.starts_with("* ") || unnumbered.starts_with(". ")
}
