//! What a person sees of a value in a question, as Markdown and as plain text.

use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Server, elicit, escaped, quoted};
use proptest::prelude::{Strategy, prop_oneof};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::approvals::shop::says;
use crate::patterns::matching;

/// Declares a tool for each template, and lists each with the words that a person should see.
macro_rules! templates {
    ($($name:ident: $template:literal => $words:literal,)*) => {
        $(
            #[elicit(tool, confirm = $template)]
            fn $name(a: String, b: String) { drop((a, b)) }
        )*
        const TEMPLATES: &[(&str, &str)] = &[$((stringify!($name), $words)),*];
    };
}

templates! {
    in_a_sentence: "Put {a} into {b}?" => "Put {} into {}?",
    in_backticks: "Put `{a}` into `{b}`?" => "Put {} into {}?",
    in_one_span: "Run ``cp {a} {b}`` now?" => "Run cp {} {} now?",
    side_by_side: "Use {a}{b} now?" => "Use {}{} now?",
    beside_a_span: "Use `x`{a} and {b}`y` now?" => "Use x{} and {}y now?",
    on_their_own_lines: "{a} is first\n{b} is second" => "{} is first\n{} is second",
    in_an_address: "Fetch https://example.com/{a} as C:\\{b} now?" => "Fetch https://example.com/{} as C:\\{} now?",
    in_brackets: "Mail <{a}> and [{b}] now?" => "Mail <{}> and [{}] now?",
}

#[elicit(tool, confirm(message = "Type {path} to delete it.", retype = path))]
fn remove(path: String) -> String {
    path
}

async fn connect() -> Client {
    let server = Server::new("words").module(module_path!());
    Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap()
}

async fn question(client: &mut Client, tool: &str, a: &str, b: &str) -> String {
    let called = client
        .call(tool, json!({ "a": a, "b": b }), &says("no"))
        .await;
    called.unwrap().forms.remove(0).message
}

/// The text of a message that is one paragraph with nothing but code spans in it.
fn rendered(message: &str) -> String {
    let options = Options::ENABLE_GFM
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH;
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.to_string(),
        Event::SoftBreak => "\n".to_owned(),
        Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => String::new(),
        other => panic!("{message:?} has {other:?}"),
    };
    Parser::new_ext(message, options).map(text).collect()
}

#[tokio::test]
async fn any_two_values_show_whole_rendered_and_raw() {
    let part = prop_oneof![
        3 => matching("[a-c1_. -]"),
        3 => matching("[ -/:-@\\[-`{-~]"),
        1 => matching("`{1,3}|\\[\\]\\(x\\)|<b>|&amp;|__|\\*\\*|~~|www\\.|1\\. |\n|\u{2060}"),
        1 => matching("\\PC"),
    ];
    let value = proptest::collection::vec(part, 1..6).prop_map(|parts| parts.concat());
    let (mut client, mut runner) = (connect().await, TestRunner::deterministic());
    for (tool, words) in TEMPLATES.iter().cycle().take(1600) {
        let [a, b] = [(); 2].map(|()| value.new_tree(&mut runner).unwrap().current());
        let raw = question(&mut client, tool, &a, &b).await;
        let [a, b] = [a, b].map(escaped);
        let [before, between, after] = words.split("{}").collect::<Vec<_>>()[..] else {
            panic!("{words}");
        };
        let whole = format!("{before}{a}{between}{b}{after}");
        assert_eq!(rendered(&raw), whole, "{raw:?}");
        assert!(raw.contains(&a) && raw.contains(&b), "{raw:?}");
        let bare = |text: &str| text.replace(['`', ' '], "");
        assert_eq!(bare(&raw), bare(&whole));
    }
}

#[tokio::test]
async fn only_what_markdown_could_change_is_quoted() {
    let mut client = connect().await;
    for (value, shown) in [
        ("my_project-1.2", "my_project-1.2"),
        ("Café Müller, 3rd floor", "Café Müller, 3rd floor"),
        ("/srv/data", "/srv/data"),
        ("-12.50", "-12.50"),
        ("v1.4[](-untested)", "`v1.4[](-untested)`"),
        ("www.example.com", "`www.example.com`"),
        ("ann@example.com", "`ann@example.com`"),
        ("a`b", "``a`b``"),
        ("prod\u{2060}", r"`prod\u{2060}`"),
    ] {
        assert_eq!(quoted(value), shown);
        let message = question(&mut client, "in_a_sentence", value, "production").await;
        assert_eq!(message, format!("Put {shown} into production?"));
    }
    let message = question(&mut client, "in_backticks", "blog", "*").await;
    assert_eq!(message, "Put `blog` into `*`?");
}

#[test]
fn invisible_characters_show_and_needed_joiners_stay() {
    for (text, shown) in [
        ("a\u{ad}b\u{2060}", r"a\u{ad}b\u{2060}"),
        ("ok\u{e0041}\u{e007f}", r"ok\u{e0041}\u{e007f}"),
        (
            "pay\u{200d}pal\u{200c}\u{fe00}\u{3164}",
            r"pay\u{200d}pal\u{200c}\u{fe00}\u{3164}",
        ),
        ("😀\u{fe0f}\u{fe01}", "😀\u{fe0f}\\u{fe01}"),
        ("*a* `b`", "*a* `b`"),
    ] {
        assert_eq!(escaped(text), shown);
    }
    for whole in [
        "👩\u{200d}💻",
        "❤\u{fe0f}\u{200d}🔥",
        "1\u{fe0f}\u{20e3}",
        "می\u{200c}خواهم",
    ] {
        assert_eq!(escaped(whole), whole);
    }
}

#[tokio::test]
async fn typing_what_is_shown_confirms() {
    let mut client = connect().await;
    for typed in ["src/__init__.py", "`src/__init__.py`"] {
        let person = Script::new()
            .accept(json!({ "path": "src/init.py" }))
            .accept(json!({ "path": typed }));
        let arguments = json!({ "path": "src/__init__.py" });
        let called = client.call("remove", arguments, &person).await.unwrap();
        assert_eq!(called.text, "src/__init__.py");
        assert_eq!(
            rendered(&called.forms[0].message),
            "Type src/__init__.py to delete it."
        );
        assert!(rendered(&called.forms[1].message).contains("src/__init__.py exactly"));
    }
}
