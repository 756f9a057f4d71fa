//! Keeps a value from an untagged variant that the schema of a plain type leaves out.
//!
//! No type that JSON can hold takes bytes. So serde objects to them once for each variant that it
//! has, and more objections than the schema explains mean a hidden variant. serde does not tell
//! where that variant stands. A value is then read only if serde's answers rule that variant out.

use std::borrow::Cow;
use std::ptr;

use serde_json::{Map, Value};

use super::lost::whole;
use super::work::may_fit;
use crate::value::convert::Converted;
use crate::value::convert::location::{Location, Step};
use crate::value::convert::question::{Reception, ask, offer};
use crate::value::convert::reader::{MOST_HOPS, Reader};
use crate::value::json::{Objection, Probe};
use crate::value::shape::{Bounds, KeySet, Kind, Shape, Union, scalars};

const REASON: &str = "could be read as a variant that the schema hides; \
    the server must mark that variant `#[serde(skip_deserializing)]`";

impl Reader {
    /// Reads a shape whose schema is a union.
    pub(in crate::value::convert) fn union<'v>(
        &mut self,
        shape: &Shape,
        union: &Union,
        bounds: &Bounds,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        // Counted first, since a field must know of a hidden variant even if its value is wrong.
        let tried = variants_tried(union, at);
        let inside = &at.within(Step::Union(shape));
        let output = self.value(&shape.kind, bounds, value, inside)?;
        if union.is_flattened {
            let checked = self.check_flattened_union(shape, output.into_owned(), at);
            return checked.map(Cow::Owned);
        }
        if let Some(tried) = tried
            && let Some(place) = place_to_ask(union, at)
            && may_be_hidden(&shape.kind, union, tried, &output, place)
        {
            return self.wrong(at, || REASON.to_owned());
        }
        Some(output)
    }

    /// A flattened enum gets only keys, and never bytes. There a hidden variant shows itself by
    /// objecting to a repeated key.
    pub(in crate::value::convert) fn check_flattened_union(
        &mut self,
        shape: &Shape,
        output: Value,
        at: &Location<'_>,
    ) -> Option<Value> {
        if let Value::Object(object) = &output
            && !has_rivals(at)
            && evidence_of_keys(&shape.kind, object, at) == Evidence::SharedWithHidden
        {
            return self.wrong(at, || REASON.to_owned());
        }
        Some(output)
    }
}

/// Whether the shape is known to be an enum with a hidden variant, or a collection of those.
pub(in crate::value::convert) fn hides_variant(mut shape: &Shape) -> bool {
    for _ in 0..MOST_HOPS {
        if shape.union.is_some_and(Union::hides_variant) {
            return true;
        }
        shape = match shape.kind {
            Kind::Newtype(field) => field.shape(),
            Kind::Option(item) | Kind::List { item, .. } | Kind::Map { value: item, .. } => {
                item.get()
            }
            _ => return false,
        };
    }
    false
}

/// How many variants serde tries, if it has told or can be asked here.
fn variants_tried(union: &Union, at: &Location<'_>) -> Option<usize> {
    if let Some(&tried) = union.tried.get() {
        return Some(tried);
    }
    let at = place_to_ask(union, at)?;
    let objections = ask(at, Probe::Bytes).objections;
    let first = objections.iter().position(|one| *one == Objection::Bytes)?;
    let last = objections
        .iter()
        .rposition(|one| *one == Objection::Bytes)?;
    let count = |part: &[Objection], kind| part.iter().filter(|&&one| one == kind).count();
    let mut tried = count(&objections, Objection::Bytes);

    // Each untagged enum ends with an objection of its own. If there are more of those than the
    // schema explains, a variant's own reader tries several types, which are no variants.
    let after = objections[last + 1..].iter();
    let endings = count(&objections[first..last], Objection::Other)
        + after.take_while(|&&one| one == Objection::Other).count();
    let enclosing = at
        .steps_back()
        .filter(|step| matches!(step, Step::Union(_)));
    if endings > union.unions + enclosing.count() {
        tried = tried.min(union.leaves);
    }
    Some(*union.tried.get_or_init(|| tried))
}

/// Where to ask about a union. For a recursive type that is the outermost place that has it.
fn place_to_ask<'a>(union: &Union, at: &'a Location<'a>) -> Option<&'a Location<'a>> {
    let mut place = at;
    for (parent, step) in at.way_back() {
        match step {
            Step::Root(_) => break,
            Step::Union(shape) if shape.union.is_some_and(|outer| ptr::eq(outer, union)) => {
                place = parent;
            }
            _ => {}
        }
    }
    if has_rivals(place) { None } else { Some(place) }
}

/// Whether another variant of an enclosing enum reads this position too, and so adds objections.
fn has_rivals(at: &Location<'_>) -> bool {
    let mut way_in = None;
    for step in at.steps_back() {
        match step {
            Step::Root(_) => break,
            Step::Key(_) | Step::SecretKey(_) | Step::Index(_) => way_in = Some(step),
            Step::Union(shape) => {
                let payloads = payloads(&shape.kind).into_iter();
                let readers = payloads.filter(|payload| may_hold(payload, way_in));
                if way_in.is_none() || readers.count() > 1 {
                    return true;
                }
            }
            Step::Tag(..) | Step::Struct(..) | Step::Tuple(..) => {}
        }
    }
    false
}

fn may_hold(kind: &Kind, step: Option<Step<'_>>) -> bool {
    if let Some(Step::Key(key) | Step::SecretKey(key)) = step {
        let keys = KeySet::of(kind);
        return keys.open || keys.known.contains(&key);
    }
    // serde reads a list as a struct too.
    !matches!(kind.innermost(), scalars!() | Kind::Unit)
}

/// What each visible variant holds. With only one, the shape is no enum.
fn payloads(kind: &Kind) -> Vec<&Kind> {
    match kind.innermost() {
        Kind::Enum(choice) if !choice.is_all_tagged() => {
            choice.variants.iter().map(|one| &one.payload).collect()
        }
        only => vec![only],
    }
}

fn may_be_hidden(
    kind: &Kind,
    union: &Union,
    tried: usize,
    output: &Value,
    at: &Location<'_>,
) -> bool {
    if output.is_null() && matches!(kind, Kind::Option(_)) {
        return false;
    }
    let payloads = payloads(kind);
    let position = || payloads.iter().position(|one| may_fit(one, output));
    if !union.hides_variant() {
        // serde tries all tagged variants first and as one, so a hidden one adds no objection.
        let tagged = 1 + union.leaves - tried;
        let has_tagged = tagged > 1 || payloads[0].core().unit_variants().is_some();
        let is_untagged = tried > 1 && has_tagged && position() >= Some(tagged);
        return is_untagged && given_up(whole(output), at).is_some_and(|all| all.is_empty());
    }

    let Some(objections) = given_up(whole(output), at) else {
        return false;
    };
    // The visible variant's own parser may have refused the value, and left it to a later one.
    if objections.iter().any(Objection::is_by_parser) {
        return true;
    }
    if let Value::Object(object) = output
        && evidence_of_keys(kind, object, at) == Evidence::Visible
    {
        return false;
    }
    // A last variant that takes anything gets only what all the others have refused.
    let before_catch_all = given_up(Probe::nonsense(), at).map(|all| all.len());
    let ends_with_catch_all = before_catch_all == Some(tried - 1);
    let unlisted = (tried - usize::from(ends_with_catch_all)).saturating_sub(payloads.len());
    // What remains is sure only if serde has given up every variant that the shape lacks.
    position().is_none_or(|position| objections.len() != position + unlisted)
}

/// The objections of the variants that serde gives up before it takes the probe, if it does.
fn given_up(probe: Probe<'_>, at: &Location<'_>) -> Option<Vec<Objection>> {
    let reception = offer(at, probe);
    if !reception.is_taken() {
        return None;
    }
    let to_bytes = ask(at, Probe::Bytes).objections;
    let on_the_way = to_bytes.iter().position(|one| *one == Objection::Bytes)?;
    let here = reception.verdict.objections.into_iter().skip(on_the_way);
    let here = here.take_while(|one| !matches!(one, Objection::DuplicateField(_)));
    Some(here.collect())
}

/// What an object's keys tell about the variant that serde takes.
#[derive(PartialEq)]
enum Evidence {
    /// It reads a key that only visible variants have.
    Visible,
    /// No key shows that, and a hidden variant has one of the keys too.
    SharedWithHidden,
    Nothing,
}

fn evidence_of_keys(kind: &Kind, object: &Map<String, Value>, at: &Location<'_>) -> Evidence {
    let with = |extra: Option<&'static str>| -> Reception<'_> {
        let entries = object.iter();
        let entries = entries.map(|(key, value)| (key.as_str(), value.into()));
        let extra = extra.map(|key| (key, Probe::NULL));
        offer(at, Probe::Object(entries.chain(extra).collect()))
    };
    let as_it_is = with(None).verdict;
    let mut evidence = Evidence::Nothing;
    for key in KeySet::of(kind).known {
        let Some(value) = object.get(key) else {
            continue;
        };
        let twice = Probe::Object(vec![(key, value.into()), (key, Probe::NULL)]);
        let objectors = ask(at, twice);
        let objectors = objectors.duplicates().filter(|name| *name == key).count();
        let visible = payloads(kind).into_iter();
        if objectors > visible.map(|one| readers_of(key, value, one)).sum() {
            evidence = Evidence::SharedWithHidden;
        } else if !with(Some(key)).verdict.is_like(&as_it_is) {
            return Evidence::Visible;
        }
    }
    evidence
}

/// The most fields in a variant that could read this entry.
fn readers_of(key: &str, value: &Value, payload: &Kind) -> usize {
    if let Kind::Struct(fields) = payload.innermost()
        && let Some(field) = fields.iter().find(|field| field.name == key)
    {
        return usize::from(may_fit(&field.shape().kind, value));
    }
    let known = KeySet::of(payload).known;
    known.into_iter().filter(|name| *name == key).count()
}
