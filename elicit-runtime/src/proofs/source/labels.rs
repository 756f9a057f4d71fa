//! Transcribes a choice for Verus. Creusot cannot reason about string literals, so it gets none.

/// `from_label`, whose contract says that it accepts the labels and nothing else.
pub(super) fn lookup(labels: &[&str]) -> String {
    let variants: Vec<_> = (0..labels.len()).map(|place| format!("V{place}")).collect();
    let chain: String = (labels.iter().enumerate())
        .map(|(place, label)| {
            format!("    if text == {label:?} {{ return Some(Choice::V{place}); }}\n")
        })
        .collect();
    format!(
        "pub enum Choice {{ {variants} }}
pub open spec fn label_of(choice: Choice) -> Seq<char> {{
    match choice {{ {views} }}
}}
pub fn from_label(text: &str) -> (result: Option<Choice>)
    ensures (match result {{
        Some(choice) => label_of(choice) == text@,
        None => forall|choice: Choice| #[trigger] label_of(choice) != text@,
    }}),
{{
{chain}    None
}}
",
        variants = variants.join(", "),
        views = arms(labels, "@"),
    )
}

/// Adds the way from an option to its label and back, which holds only if the labels differ.
pub(super) fn round_trip(labels: &[&str]) -> String {
    // A literal is opaque until it is revealed, and the solver compares only the terms that it sees.
    let reveal = |label: &&str| {
        let letters = label.chars().enumerate();
        let letters: String = letters
            .map(|(place, letter)| format!(" && {label:?}@[{place}] == {letter:?}"))
            .collect();
        let length = label.chars().count();
        format!(
            "        reveal_strlit({label:?});\n        assert({label:?}@.len() == {length}{letters});\n"
        )
    };
    format!(
        "{lookup}pub fn label(choice: Choice) -> (result: &'static str)
    ensures result@ == label_of(choice),
{{
    match choice {{ {literals} }}
}}
pub fn round_trip(choice: Choice) -> (result: Option<Choice>)
    ensures result == Some(choice),
{{
    proof {{
{revealed}    }}
    from_label(label(choice))
}}
",
        lookup = lookup(labels),
        literals = arms(labels, ""),
        revealed = labels.iter().map(reveal).collect::<String>(),
    )
}

fn arms(labels: &[&str], suffix: &str) -> String {
    let arm = |(place, label)| format!("Choice::V{place} => {label:?}{suffix}");
    labels
        .iter()
        .enumerate()
        .map(arm)
        .collect::<Vec<_>>()
        .join(", ")
}
