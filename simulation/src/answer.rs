//! Reads an answer as the model or the person would: by its words.

use std::fmt;

use elicit_runtime::testing::Value;

use crate::jobs::tools::QUESTIONS;
use crate::tools::{GATE_CLOSED, LOAD_FAILED, NOT_CHARGED, RESULT};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Question,
    Result,
    ResultNotKept,
    OutcomeUnknown,
    Declined,
    Cancelled,
    Interrupted,
    Expired,
    OtherStore,
    OtherArguments,
    CardOver,
    StoreDown,
    NoNotRecorded,
    GateClosed,
    LoadFailed,
    NeverSettles,
    TooManyRounds,
    WrongAnswers,
    FirstReport,
    LaterReport,
    NothingToReport,
    InvalidState,
    /// A question from an interview's body.
    Turn,
    Running,
    /// The extension gives a task that has ended, without its result.
    TaskOver,
    /// The extension has taken an answer or a cancel.
    Acknowledged,
    NoSuchTask,
    NoReply,
    Lost,
    /// A request waits on its page.
    Pending,
    TooManyRequests,
    Unrecognized,
}

/// The words that tell each kind of answer that has no status of its own.
const WORDS: [(&str, Kind); 25] = [
    (RESULT, Kind::Result),
    ("its result could not be kept", Kind::ResultNotKept),
    ("The outcome is unknown", Kind::OutcomeUnknown),
    ("used this answer up", Kind::Interrupted),
    ("stopped before the tool began", Kind::Interrupted),
    ("expired before this", Kind::Expired),
    ("has no record of this question", Kind::OtherStore),
    ("The arguments differ", Kind::OtherArguments),
    ("This card is over", Kind::CardOver),
    ("is down or full", Kind::StoreDown),
    ("no is not recorded", Kind::NoNotRecorded),
    (GATE_CLOSED, Kind::GateClosed),
    (LOAD_FAILED, Kind::LoadFailed),
    ("has changed under the approval", Kind::NeverSettles),
    ("need more than the limit", Kind::TooManyRounds),
    ("no acceptable answer", Kind::WrongAnswers),
    ("reported", Kind::LaterReport),
    ("not stored", Kind::NothingToReport),
    ("Invalid requestState", Kind::InvalidState),
    ("stopped short of the tool", Kind::Interrupted),
    ("cannot use its store.", Kind::StoreDown),
    ("no task with this id", Kind::NoSuchTask),
    ("reply did not arrive", Kind::NoReply),
    ("so the tool may have done part of its work", Kind::Lost),
    ("requests open", Kind::TooManyRequests),
];

/// What comes before an edit's JSON in the text of a result.
const EDITED: &str = "these took the place of yours: ";

/// What an answer leads its reader to believe of the flow's body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Belief {
    /// It has not run, and the flow is over.
    NeverRuns,
    /// It has not run so far.
    NotYet,
    MayHaveRun,
    /// It has begun, and has not run to its end.
    Begun,
    Ran,
}

#[derive(Debug, Clone)]
pub(crate) struct Question {
    pub(crate) form: String,
    /// The `requestState`, or a card's ticket.
    pub(crate) state: String,
    /// The id of a card's flow.
    pub(crate) flow: Option<String>,
    /// The amount that it shows, if it is the reviewed tool's approval.
    pub(crate) amount: Option<u32>,
}

/// A question from an interview's body.
#[derive(Debug, Clone)]
pub(crate) struct Turn {
    pub(crate) number: usize,
    pub(crate) form: String,
    /// The `requestState`, or a card's ticket. The tasks extension has neither.
    pub(crate) state: Option<String>,
}

/// The ways to a request that waits for approvers: theirs, and the model's.
#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub(crate) url: String,
    pub(crate) task: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Answer {
    pub(crate) kind: Kind,
    pub(crate) belief: Belief,
    /// The result's text, or the question's message.
    pub(crate) text: String,
    pub(crate) question: Option<Question>,
    pub(crate) turn: Option<Turn>,
    /// The id of the task that it is about.
    pub(crate) task: Option<String>,
    pub(crate) link: Option<Box<Link>>,
    /// The edit that it reports: in its text, and then in its structured content if it has any.
    pub(crate) edited: Vec<Option<Value>>,
    /// The person's reason for a no.
    pub(crate) reason: Option<String>,
}

impl Answer {
    pub(crate) fn read(message: &Value) -> Self {
        let result = &message["result"];
        let content = &result["structuredContent"];
        let mut answer = if result["result"].is_object() {
            // The tasks extension has a call's result inside its own.
            Self::read(result)
        } else if let Some(answer) = Self::read_question(message) {
            answer
        } else {
            let (kind, text) = read_statement(message);
            Self {
                edited: read_edited(result),
                reason: content["reason"].as_str().map(str::to_owned),
                ..Self::new(kind, text, message)
            }
        };
        let task = result["taskId"].as_str().or(content["task"].as_str());
        answer.task = task.map(str::to_owned);
        if let (Some(url), Some(task)) = (content["url"].as_str(), task) {
            answer.link = Some(Box::new(Link {
                url: url.to_owned(),
                task: task.to_owned(),
            }));
        }
        answer
    }

    /// Whether it says that a job has not ended.
    pub(crate) fn is_under_way(&self) -> bool {
        matches!(self.kind, Kind::Running | Kind::Turn)
    }

    fn new(kind: Kind, text: &str, message: &Value) -> Self {
        Self {
            kind,
            belief: read_belief(kind, message),
            text: text.to_owned(),
            question: None,
            turn: None,
            task: None,
            link: None,
            edited: Vec::new(),
            reason: None,
        }
    }

    fn read_question(message: &Value) -> Option<Self> {
        let result = &message["result"];
        let form;
        let text;
        let state;
        if let Some(requests) = result["inputRequests"].as_object() {
            let (name, request) = requests.iter().next()?;
            form = name.to_owned();
            text = request["params"]["message"].as_str()?;
            state = result["requestState"].as_str();
        } else {
            let question = &result["_meta"]["elicit/round"]["questions"][0];
            form = question["name"].as_str()?.to_owned();
            text = question["message"].as_str()?;
            state = result["_meta"]["elicit/ticket"].as_str();
        }
        if let Some(index) = QUESTIONS.iter().position(|it| text.contains(it)) {
            let mut answer = Self::new(Kind::Turn, text, message);
            answer.turn = Some(Turn {
                number: index + 1,
                form,
                state: state.map(str::to_owned),
            });
            return Some(answer);
        }
        let flow = result["structuredContent"]["flow"].as_str();
        let mut answer = Self::new(Kind::Question, text, message);
        answer.question = Some(Question {
            form,
            state: state?.to_owned(),
            flow: flow.map(str::to_owned),
            amount: read_amount(text),
        });
        Some(answer)
    }
}

/// The kind and the text of an answer that is no question.
fn read_statement(message: &Value) -> (Kind, &str) {
    let result = &message["result"];
    let texts = [
        &result["content"][0]["text"],
        &result["statusMessage"],
        &message["error"]["message"],
    ];
    let text = texts.into_iter().find_map(Value::as_str).unwrap_or("");
    let status = result["status"].as_str();
    let kind = match status.or(result["structuredContent"]["status"].as_str()) {
        // Its text has the task's id, which differs from one play of a seed to the next.
        Some("running" | "working" | "input_required") => return (Kind::Running, ""),
        Some("pending") if result["structuredContent"]["url"].is_string() => {
            return (Kind::Pending, "");
        }
        Some("declined") => Kind::Declined,
        Some("cancelled") => Kind::Cancelled,
        _ if status == Some("completed") => Kind::TaskOver,
        _ if text == "first" => Kind::FirstReport,
        None if text.is_empty() && result["content"].is_null() => Kind::Acknowledged,
        _ => match WORDS.iter().find(|(words, _)| text.contains(words)) {
            Some((_, kind)) => *kind,
            None => Kind::Unrecognized,
        },
    };
    (kind, text)
}

fn read_belief(kind: Kind, message: &Value) -> Belief {
    // The whole message counts, since a card shows the person a note from its `_meta`.
    let whole = message.to_string();
    let denials = ["Nothing was run", "Nothing has run", NOT_CHARGED];
    let denies_a_run = denials.iter().any(|denial| whole.contains(denial));
    match kind {
        Kind::Result | Kind::ResultNotKept => Belief::Ran,
        Kind::Declined | Kind::Cancelled | Kind::Interrupted if denies_a_run => Belief::NeverRuns,
        _ if denies_a_run => Belief::NotYet,
        _ if kind == Kind::Turn || whole.contains("The tool had begun") => Belief::Begun,
        Kind::Question | Kind::GateClosed | Kind::LoadFailed => Belief::NotYet,
        _ => Belief::MayHaveRun,
    }
}

fn read_amount(message: &str) -> Option<u32> {
    let (_, rest) = message.split_once("Grant ")?;
    let (amount, _) = rest.split_once(' ')?;
    amount.parse().ok()
}

fn read_edited(result: &Value) -> Vec<Option<Value>> {
    let mut in_text = None;
    for block in result["content"].as_array().into_iter().flatten() {
        if let Some(text) = block["text"].as_str()
            && let Some((_, json)) = text.split_once(EDITED)
        {
            in_text = Some(json.parse().unwrap_or_else(|_| json.into()));
        }
    }
    let mut edited = vec![in_text];
    if let Some(content) = result["structuredContent"].as_object() {
        edited.push(content.get("edited").cloned());
    }
    edited
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({:?}): {:?}", self.kind, self.belief, self.text)?;
        if let Some(Some(edited)) = self.edited.last() {
            write!(f, ", with the edit {edited}")?;
        }
        Ok(())
    }
}
