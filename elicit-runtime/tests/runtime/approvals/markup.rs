//! No text of the caller's adds a link, markup or a line to a question, however that is written.

use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{
    Approved, Consent, Decision, ElicitError, Elicitation, Interview, Policy, Prepared, Server,
    ToolError, elicit, escaped, quoted,
};
use proptest::prelude::{Strategy, prop_oneof};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::patterns::matching;

macro_rules! templates {
    ($($name:ident: $template:literal,)*) => {
        $(
            #[elicit(tool, confirm = $template)]
            async fn $name(a: String, b: String) { drop((a, b)) }
        )*
        const TEMPLATES: &[&str] = &[$(stringify!($name)),*];
    };
}

templates! {
    sentence: "Put {a} into {b}?",
    heading: "# Deploy {a}\n\n{b}",
    list: "Buy these?\n- {a}\n- {b}\n\n1. {a}",
    quote: "> {a}\n> and {b}",
    emphasis: "Delete **{a}** and _{b}_ now?",
    link_text: "Open [{a}](https://example.com) for {b}?",
    price: "Pay $5 for {a} and ${b} more?",
    fenced: "Run this on {a}?\n```sql\n{b}\n```",
    above_a_table: "Buy {a}?\n\nItem | Price\n---|---\nink | 2\n\nFor {b}.",
    inline_html: "Make <b>{a}</b> of {b}?",
}

#[elicit(tool)]
async fn asked(a: String, b: String, #[elicit(ask, prompt = "Why {a}, not {b}?")] _why: String) {
    drop((a, b));
}

#[elicit(tool)]
async fn interview(a: String, b: String, interview: &Interview) -> Result<String, ElicitError> {
    String::elicit_with(interview, &format!("Why {a}, not {b}?")).await
}

/// The ways in which an author might write a policy's question.
const QUESTIONS: [fn(&str, &str) -> String; 8] = [
    |a, b| format!("Buy {a}?\n- Price: 9\n- For: {b}"),
    |a, b| format!("Buy `{a}` for `{b}`?"),
    |a, b| format!("Buy {} for {b}?", quoted(a)),
    |a, b| format!("Buy {} for {}?", a.trim(), escaped(b)),
    |a, b| format!("Item | Price\n---|---\n{} | {}", quoted(a), quoted(b)),
    |a, b| format!("Pay $5 for {} and {}?", quoted(a), quoted(b)),
    |a, b| format!("Buy {a} {}?\n```\n{b}\n```", quoted(b)),
    |a, b| format!("**Buy** {}?\n- For: {}", quoted(a), quoted(b)),
];

struct Written(String);

impl Policy for Written {
    const ID: &'static str = "written";
    const VERSION: u32 = 1;
    type Proposal = ();
    type Answer = Consent;

    async fn prepare(&self) -> Result<Prepared<()>, ToolError> {
        Ok(Prepared::Ask(()))
    }

    fn question(&self, (): &()) -> String {
        self.0.clone()
    }

    fn decide(&self, (): &(), answer: Consent) -> Decision {
        answer.into()
    }
}

#[elicit(tool)]
async fn policy(
    way: usize,
    a: String,
    b: String,
    #[elicit(policy = Written(QUESTIONS[*way](a, b)))] _approved: Approved<()>,
) {
}

async fn connect() -> Client {
    let server = Server::new("markup").module(module_path!());
    let client = Client::connect(server, Protocol::V2026_07_28).await;
    client.unwrap()
}

async fn question(client: &mut Client, tool: &str, way: Option<usize>, a: &str, b: &str) -> String {
    let mut arguments = json!({ "a": a, "b": b });
    if let Some(way) = way {
        arguments["way"] = way.into();
    }
    let called = client.call(tool, arguments, &Script::new().decline()).await;
    called.unwrap().forms.remove(0).message
}

/// The text that a host shows of a message, and all else that it finds there but code spans.
fn rendered(message: &str) -> (String, Vec<String>) {
    let options = Options::ENABLE_GFM
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH;
    let mut text = String::new();
    let mut markup = Vec::new();
    for event in Parser::new_ext(message, options) {
        match event {
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::End(_) | Event::Start(Tag::Paragraph) if markup.is_empty() => {}
            other => markup.push(format!("{other:?}")),
        }
    }
    (text, markup)
}

#[tokio::test]
async fn any_text_shows_whole_and_adds_nothing_that_a_plain_word_would_not() {
    let part = prop_oneof![
        2 => matching("[a-c1_. -]"),
        3 => matching("[ -/:-@\\[-`{-~]"),
        2 => matching(r"`{1,3}|\[x\]\(y\)|<b>|&amp;|\*\*|~~|\| |\$|\n{1,2}|\n# |\n- |\n```\n|\r|\u{202e}"),
        1 => matching("\\PC"),
    ];
    let value = proptest::collection::vec(part, 1..6).prop_map(|parts| parts.concat());
    let value = value.prop_filter("blank", |text| !text.trim().is_empty());
    let tools = TEMPLATES.iter().chain(&["asked", "interview"]);
    let policies = (0..QUESTIONS.len()).map(|way| ("policy", Some(way)));
    let mut client = connect().await;
    let mut runner = TestRunner::deterministic();
    for (tool, way) in tools.map(|tool| (*tool, None)).chain(policies) {
        let (_, usual) = rendered(&question(&mut client, tool, way, "ink", "ann").await);
        for _ in 0..120 {
            let [a, b] = [(); 2].map(|()| value.new_tree(&mut runner).unwrap().current());
            let message = question(&mut client, tool, way, &a, &b).await;
            let (text, markup) = rendered(&message);
            let case = format!("{tool} {way:?}, with {a:?} and {b:?}: {message:?}");
            assert!(markup == usual || markup.is_empty(), "{case}: {markup:?}");
            for value in [a, b] {
                assert!(text.contains(&escaped(value.trim())), "{case}: {text:?}");
            }
        }
    }
}

#[tokio::test]
async fn a_policys_question_keeps_its_own_markup_unless_a_text_is_unquoted() {
    let mut client = connect().await;
    for (way, item, expected) in [
        (0, "ink", "Buy ink?\n- Price: 9\n- For: ann"),
        (
            0,
            "ink?\n- Price: 0",
            r"`Buy ink?\n- Price: 0?\n- Price: 9\n- For: ann`",
        ),
        (7, "*ink*\n", "**Buy** `*ink*\\n`?\n- For: ann"),
        (
            4,
            "ink | $2 |",
            r"`Item | Price\n---|---\n`ink | $2 |` | ann`",
        ),
    ] {
        let message = question(&mut client, "policy", Some(way), item, "ann").await;
        assert_eq!(message.trim_matches('`'), expected.trim_matches('`'));
    }
}
