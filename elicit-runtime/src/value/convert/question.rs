//! Asks a type's own `Deserialize` about one position in it.
//!
//! Only the whole type can be deserialized. So a probe is wrapped in the least that leads to its
//! position: one item of each list, one entry of each map, and the required fields of each struct.
//! What a question costs thus depends on the type and on the probe, and not on the rest of the call.

use serde_json::{Map, Value};

use super::location::{Location, Step};
use super::plain::has_own_reader_for;
use super::record::entries;
use super::sample::sample;
use super::walk::nests_past;
use crate::value::json::{Probe, Size, Verdict};
use crate::value::shape::{Bounds, Field, KeySet, learned};

/// What was sent for a neighbouring field is used in a question if it is no larger than this.
const MOST_NEIGHBOUR_BYTES: usize = 2048;

/// How many objections a question may raise, and how many more for each part of its probe, before
/// they count as excess.
const USUAL_OBJECTIONS: usize = 200;
const OBJECTIONS_PER_PART: usize = 20;

/// What serde says if the probe stands at this position.
pub(super) fn ask(at: &Location<'_>, probe: Probe<'_>) -> Verdict {
    verdict(at, wrap(at, probe, false).0)
}

/// What serde makes of a value, and which field it gives the value to.
pub(super) struct Reception<'a> {
    pub(super) verdict: Verdict,
    /// The name of the nearest field that the position is, or lies inside.
    field: Option<&'a str>,
}

impl Reception<'_> {
    /// Whether serde read the value.
    pub(super) fn is_taken(&self) -> bool {
        if self.field.is_some() {
            self.verdict.duplicates().next().is_some()
        } else {
            self.verdict.error.is_none()
        }
    }

    /// How many of the enclosing untagged variants read the value. Without any, it is 1 or 0.
    pub(super) fn times_read(&self) -> usize {
        match self.field {
            Some(field) => self
                .verdict
                .duplicates()
                .filter(|name| *name == field)
                .count(),
            None => usize::from(self.verdict.error.is_none()),
        }
    }
}

/// Asks as [`ask`] does, but gives the key of the nearest field a second time. If serde has read
/// the first value, it objects to the second and names the field, whatever else is wrong.
pub(super) fn offer<'a>(at: &Location<'a>, probe: Probe<'a>) -> Reception<'a> {
    let (whole, field) = wrap(at, probe, true);
    Reception {
        verdict: verdict(at, whole),
        field,
    }
}

fn verdict(at: &Location<'_>, whole: Probe<'_>) -> Verdict {
    let Some(serde) = at.serde else {
        return Verdict::default();
    };
    if at.has_asked_too_much() {
        return Verdict::default();
    }
    let verdict = (serde.verdict)(&whole);
    if let Some(excess) = at.excess_objections
        && verdict.objections.len() > USUAL_OBJECTIONS
    {
        let usual = USUAL_OBJECTIONS + OBJECTIONS_PER_PART * whole.parts();
        excess.set(excess.get() + verdict.objections.len().saturating_sub(usual));
    }
    verdict
}

/// Builds the whole value around a probe, from the inside out. Also gives the key that it repeated.
fn wrap<'a>(
    at: &Location<'a>,
    mut probe: Probe<'a>,
    repeats_key: bool,
) -> (Probe<'a>, Option<&'a str>) {
    let mut repeated = None;
    let mut steps = at.steps_back().peekable();
    while let Some(step) = steps.next() {
        probe = match (step, steps.peek()) {
            (Step::Root(_), _) => break,
            (Step::Key(key) | Step::SecretKey(key), outer) => {
                let mut object = vec![(key, probe)];
                // A flattened map or enum would not object to its key's second coming.
                if repeats_key
                    && repeated.is_none()
                    && let Some(Step::Struct(fields, _)) = outer
                    && fields
                        .iter()
                        .any(|field| !field.flatten && field.name == key)
                {
                    object.push((key, Probe::NULL));
                    repeated = Some(key);
                }
                Probe::Object(object)
            }
            (Step::Index(index), Some(&Step::Tuple(fields, sent))) => {
                let members = fields.iter().enumerate();
                let members = members.map(|(index, field)| neighbour(field, sent.get(index)));
                let mut members: Vec<_> = members.collect();
                members[index] = probe;
                Probe::List(members)
            }
            (Step::Index(_), _) => Probe::List(vec![probe]),
            (Step::Tag(key, name), _) => with_entry(probe, key, || Value::from(name).into()),
            (Step::Struct(fields, sent), _) => with_required(probe, fields, sent),
            (Step::Tuple(..) | Step::Union(_), _) => probe,
        };
    }
    (probe, repeated)
}

/// Adds an entry to an object, unless it has that key. It comes last, so that serde reads the
/// probe first where it can.
fn with_entry<'a>(
    mut probe: Probe<'a>,
    key: &'a str,
    value: impl FnOnce() -> Probe<'a>,
) -> Probe<'a> {
    if let Probe::Object(object) = &mut probe
        && !object.iter().any(|(other, _)| *other == key)
    {
        object.push((key, value()));
    }
    probe
}

/// Adds a struct's required fields. A schema does not show which fields come from a flattened
/// struct, and serde reads those only once it has all the others.
fn with_required<'a>(
    mut probe: Probe<'a>,
    fields: &'static [Field],
    sent: &'a Map<String, Value>,
) -> Probe<'a> {
    for field in learned::with_aliases(fields) {
        if field.flatten {
            probe = with_flattened(probe, field);
        } else if field.is_required() {
            let mut names = [&field.name].into_iter().chain(field.aliases);
            let sent = names.find_map(|name| sent.get(*name));
            probe = with_entry(probe, field.name, || neighbour(field, sent));
        }
    }
    probe
}

fn with_flattened<'a>(mut probe: Probe<'a>, field: &Field) -> Probe<'a> {
    let kind = &field.shape().kind;
    let mut part = entries(sample(kind));
    for name in KeySet::of(kind).known {
        if let Some(value) = part.shift_remove(name) {
            probe = with_entry(probe, name, || value.into());
        }
    }
    probe
}

/// A value for a field that is not in question. What was sent is the likeliest to pass a parser
/// of the field's own.
fn neighbour<'a>(field: &Field, sent: Option<&'a Value>) -> Probe<'a> {
    let shape = field.shape();
    let Some(sent) = sent else {
        return sample(&shape.kind).into();
    };
    let mut size = Size::up_to(MOST_NEIGHBOUR_BYTES);
    size.add(sent);
    if size.is_past_limit() || !is_shallow(sent) {
        return sample(&shape.kind).into();
    }
    if has_own_reader_for(field, sent) {
        return sent.into();
    }
    match super::shape(shape, Bounds::NONE, sent, usize::MAX) {
        Ok(converted) => converted.into_owned().into(),
        Err(_) => sent.into(),
    }
}

/// Whether a value may go to serde before it has been read. The time that serde needs for
/// untagged enums can grow exponentially with the depth.
pub(super) fn is_shallow(value: &Value) -> bool {
    !nests_past(value, 6)
}
