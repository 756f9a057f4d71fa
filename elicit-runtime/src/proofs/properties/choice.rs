//! An argument or a form's answer gives the option that its word means, and no other text gives one.

use std::pin::pin;
use std::sync::OnceLock;
use std::task::{Context, Poll, Waker};

use serde_json::{Map, Value};

use crate::form::communicator::{Communicator, ElicitError};
use crate::form::{Choice, Form, Input, Reply};
use crate::limits::Limits;
use crate::proofs::any::{Any, Stop, Verdict, assume, claim, cover};
use crate::proofs::harness::{Harness, Plan, Reach};
use crate::proofs::sample::respellings;
use crate::proofs::source::{Model, Word};
use crate::value::shape::{Enum, Field, Kind, Shape, Tagging};
use crate::value::traits::Select;
use crate::value::{convert, json};

/// The oracle: a choice as it is declared, written without its shape or its `Select`.
pub trait Labelled: Select {
    /// In the order of the declaration.
    const LABELS: &'static [&'static str];

    /// For each option, its name and then its aliases.
    const NAMES: &'static [&'static [&'static str]];

    /// The place of this value's label. A skipped variant has none.
    fn position(&self) -> Option<usize>;
}

impl Harness {
    /// `Select` lists each option and its label, in the declared order.
    pub const fn label_count<T: Labelled>() -> Self {
        if let Kind::Enum(choice) = T::SHAPE.kind {
            assert!(
                choice.variants.len() == T::LABELS.len(),
                "a choice has one label for each option"
            );
        }
        let plan = |_: &Self| {
            Plan::new("label-count", "every option", Reach::Symbolic).modelled(Model::LabelCount {
                declared: T::LABELS.len(),
                labels: T::labels().len(),
                options: T::options().len(),
            })
        };
        Self::new(plan, |_, any| label_count::<T>(any)).about(T::SHAPE, 0)
    }

    /// A form shows each option, and its name, aliases and label lead back to it.
    pub const fn labels<T: Labelled>() -> Self {
        let plan = |_: &Self| {
            let reach = reach(T::SHAPE);
            let model = (reach == Reach::Executed).then(lookup::<T>).flatten();
            Plan::new("labels", "every name, alias, label and title", reach).modelled(model)
        };
        Self::new(plan, |_, any| labels::<T>(any)).about(T::SHAPE, 0)
    }

    /// Another text is accepted exactly when it is a loose spelling of one option's word.
    pub const fn unknown_label<T: Labelled>() -> Self {
        let plan = |_: &Self| Plan::new("unknown-label", "every text", reach(T::SHAPE));
        Self::new(plan, |_, any| unknown_label::<T>(any)).about(T::SHAPE, 0)
    }
}

fn choice(shape: &Shape) -> Enum {
    match shape.kind {
        Kind::Enum(choice) => choice,
        _ => Enum::new(Tagging::External, &[]),
    }
}

fn reach(shape: &Shape) -> Reach {
    match choice(shape).is_all_tagged() {
        true => Reach::Executed,
        false => Reach::Trusted("an untagged variant is not read by its name"),
    }
}

fn label_count<T: Labelled>(any: &mut Any<'_>) -> Verdict {
    let (labels, options, count) = (T::labels(), T::options(), T::LABELS.len());
    let counted = labels.len() == count && options.len() == count;
    claim(counted, "there are not as many labels as options")?;
    let place = any.index(count);
    claim(
        labels[place] == T::LABELS[place],
        "a label is not the declared one",
    )?;
    claim(
        options[place].position() == Some(place),
        "the options are out of order",
    )?;
    let found = T::from_label(labels[place]).and_then(|option| option.position());
    claim(found == Some(place), "`from_label` gives another option")?;
    cover(
        &["the first option", "the last option"],
        [place == 0, place == count - 1],
    )
}

fn labels<T: Labelled>(any: &mut Any<'_>) -> Verdict {
    let (count, (_, shown)) = (T::LABELS.len(), as_answer::<T>(T::NAMES[0][0]));
    claim(shown.len() == count, "a form does not show every option")?;
    let place = any.index(count);
    let (Choice { value, label }, name) = (&shown[place], T::NAMES[place][0]);
    // Without a label, the title is the name made readable.
    let is_titled = T::LABELS[place] == name || T::LABELS[place] == label;
    claim(
        value == name && is_titled,
        "a form shows an option under another word",
    )?;
    let words = Vec::from_iter(words::<T>(place).chain([label.as_str()]));
    agree::<T>(any.one_of(&words))?;
    cover(
        &["the first option", "the last option"],
        [place == 0, place == count - 1],
    )
}

fn unknown_label<T: Labelled>(any: &mut Any<'_>) -> Verdict {
    let place = any.index(T::LABELS.len());
    // The shape's words too, of which none may pass that was not declared.
    let variant = choice(T::SHAPE).variants.get(place).into_iter();
    let own = variant.flat_map(|one| one.aliases.iter().copied().chain([one.name, one.shown()]));
    let mut words = Vec::from_iter(words::<T>(place).chain(own));
    words.sort_unstable();
    words.dedup();
    let word = any.one_of(&words);
    let text = assume(any.example(respellings(word)))?;
    let meant = agree::<T>(&text)?;
    cover(
        &["a text that means nothing", "a text that means an option"],
        [meant.is_none(), meant.is_some()],
    )
}

/// Holds both readers to the oracle, and gives the option that the text means.
fn agree<T: Labelled>(text: &str) -> Result<Option<usize>, Stop> {
    let meant = meant::<T>(text);
    claim(
        as_argument::<T>(text) == meant.filter(is_valid::<T>),
        "an argument is not read as the option that it means",
    )?;
    let (answered, shown) = as_answer::<T>(text);
    let titles = |place: usize| match shown.get(place) {
        Some(Choice { value, label }) => vec![value.as_str(), label],
        None => Vec::new(),
    };
    let titled = meant.or_else(|| loosely(text, T::LABELS.len(), &titles));
    // A form takes a blank for no answer, even where an option has a blank word.
    let is_unanswered = text.trim().is_empty() && answered.is_none();
    claim(
        answered == titled.filter(is_valid::<T>) || is_unanswered,
        "an answer is not read as the option that it means",
    )?;
    Ok(meant)
}

fn words<'a, T: Labelled>(place: usize) -> impl Iterator<Item = &'a str> {
    T::NAMES[place].iter().copied().chain([T::LABELS[place]])
}

/// The oracle: an exact name comes first, then an exact alias, and then a loose spelling of any word.
fn meant<T: Labelled>(text: &str) -> Option<usize> {
    let by_name = T::NAMES.iter().position(|names| names[0] == text);
    let by_alias = T::NAMES.iter().position(|names| names.contains(&text));
    let all = |place| words::<T>(place).collect();
    (by_name.or(by_alias)).or_else(|| loosely(text, T::LABELS.len(), &all))
}

/// The only option that has the word when both are trimmed, or else when case and width are ignored.
/// Case counts where it makes another unit.
fn loosely<'a>(text: &str, count: usize, words: &dyn Fn(usize) -> Vec<&'a str>) -> Option<usize> {
    let narrow = |letter| match letter {
        '！'..='～' => char::from_u32(u32::from(letter) - 0xfee0).unwrap_or(letter),
        _ => letter,
    };
    let only = |plain: &dyn Fn(&str) -> String| {
        let text = plain(text.trim());
        let has = |place: &usize| words(*place).iter().any(|word| plain(word.trim()) == text);
        let mut places = (0..count).filter(has);
        places.next().filter(|_| places.next().is_none())
    };
    only(&str::to_owned).or_else(|| {
        let plain = |word: &str| String::from_iter(word.trim().chars().map(narrow));
        let mut all = (0..count).flat_map(words);
        if all.any(|word| are_two_units(&plain(word), &plain(text))) {
            return None;
        }
        only(&|word| {
            String::from_iter(word.chars().map(narrow))
                .to_uppercase()
                .to_lowercase()
        })
    })
}

/// Whether two spellings of up to four letters differ in a first `m`, or in the `b` of a size.
fn are_two_units(left: &str, right: &str) -> bool {
    const SIZES: [&str; 8] = ["kb", "mb", "gb", "tb", "kib", "mib", "gib", "tib"];
    let small = left.to_ascii_lowercase();
    if small != right.to_ascii_lowercase() || small.chars().count() > 4 || left == right {
        return false;
    }
    if small.len() == 1 {
        return small == "m" || small == "b";
    }
    let mut capitalized = small.clone();
    if let Some(first) = capitalized.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let habits = [capitalized, small.to_ascii_uppercase()];
    let is_habit = |word: &str| habits.iter().any(|habit| habit == word);
    if left == small && is_habit(right) || right == small && is_habit(left) {
        return false;
    }
    let differs = |at: usize| left.as_bytes()[at] != right.as_bytes()[at];
    let is_size = |size: &&str| small.starts_with(size) && differs(size.len() - 1);
    small.starts_with('m') && differs(0) || SIZES.iter().any(is_size)
}

/// Whether the type's own `validate` lets an option through.
fn is_valid<T: Labelled>(&place: &usize) -> bool {
    let Enum {
        tagging, variants, ..
    } = choice(T::SHAPE);
    let checked = T::SHAPE.rules.check.zip(variants.get(place));
    checked.is_none_or(|(check, variant)| check(&variant.wrap(tagging, Value::Null)).is_ok())
}

fn as_argument<T: Labelled>(text: &str) -> Option<usize> {
    let sent = text.into();
    let read = convert::field(&Field::new::<T>("choice"), &sent, &Limits::default()).ok()?;
    json::from_value::<T>(&read).ok()?.position()
}

/// The option that a person gets for typing the text, and the choices that they were shown.
fn as_answer<T: Labelled>(text: &str) -> (Option<usize>, Vec<Choice>) {
    let shown = OnceLock::new();
    let person = Types {
        text,
        shown: &shown,
    };
    let option = match pin!(T::elicit(&person)).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Ok(option)) => option.position(),
        _ => None,
    };
    (option, shown.get().cloned().unwrap_or_default())
}

/// Answers the first form, and cancels when it is asked again.
struct Types<'a> {
    text: &'a str,
    shown: &'a OnceLock<Vec<Choice>>,
}

impl Communicator for Types<'_> {
    async fn ask(&self, form: &Form) -> Result<Reply, ElicitError> {
        Ok(match &*form.fields {
            [field]
                if let Input::Choice(choices) = &field.input
                    && self.shown.set(choices.clone()).is_ok() =>
            {
                Reply::Accept(Map::from_iter([(field.key.clone(), self.text.into())]))
            }
            _ => Reply::Cancel,
        })
    }
}

/// Leaves out a word that another option has first, and an option that `validate` refuses.
fn lookup<T: Labelled>() -> Option<Model> {
    let mut found: Vec<Word> = Vec::new();
    for declared in (0..T::LABELS.len()).filter(is_valid::<T>) {
        for text in words::<T>(declared).filter(|text| meant::<T>(text) == Some(declared)) {
            if found.iter().all(|word| word.text != text) {
                let read = as_argument::<T>(text);
                found.push(Word {
                    text,
                    declared,
                    read,
                });
            }
        }
    }
    (!found.is_empty()).then_some(Model::Labels(found))
}
