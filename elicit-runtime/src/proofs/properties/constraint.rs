//! A constrained value is accepted exactly when its constraint holds, and its default satisfies it.

use std::ptr;

use serde_json::Value;

use super::site::Site;
use crate::limits::Limits;
use crate::proofs::any::{Any, Domain, Verdict, assume, claim, cover, ever};
use crate::proofs::harness::{Harness, Plan, Reach};
use crate::proofs::sample::{Builder, Integers, Sample};
use crate::proofs::source::{Filter, IntegerRules, Model};
use crate::value::convert;
use crate::value::shape::{Digits, Field, Kind, Number, Rules, Shape};
use crate::value::traits::Elicitation;

const NO_VALUE: Reach = Reach::Trusted("no value that satisfies it could be made");

impl Harness {
    /// Checks a field's constraint through the `Deserialize` of the type that has the field.
    pub const fn constraint<T: Elicitation>(field: usize) -> Self {
        let body = |harness: &Self, any: &mut Any<'_>| {
            deserialized(harness, any, |sample| sample.read::<T>().is_some())
        };
        let plan = |harness: &Self| {
            plan_deserialized(harness, |harness, number| {
                let whole = harness
                    .site()
                    .and_then(|site| plant(harness.shape, &site, Sample::Number(number)));
                whole.is_some_and(|(whole, _)| whole.read::<T>().is_some())
            })
        };
        Self::new(plan, body).about(T::SHAPE, field)
    }

    /// Checks a field's constraint as a form or an argument meets it.
    pub const fn answer<R: Reads>(shape: &'static Shape, field: usize) -> Self {
        Self::new(plan_answered, answered::<R>).about(shape, field)
    }

    /// A field's default is accepted.
    pub const fn default<T: Elicitation>(field: usize) -> Self {
        Self::new(plan_default, default).about(T::SHAPE, field)
    }

    pub(super) fn site(&self) -> Option<Site> {
        let field = match self.shape.kind {
            Kind::Newtype(field) => field,
            Kind::Struct(fields) | Kind::Tuple(fields) => fields.get(self.field)?,
            kind => *kind.fields().get(self.field)?,
        };
        Some(Site::of(field))
    }

    /// The property's name, with the field's unless the type is a newtype.
    fn named(&self, property: &str) -> String {
        let Some(Site { field, .. }) = self.site() else {
            return property.to_owned();
        };
        match self.shape.kind {
            Kind::Newtype(_) => property.to_owned(),
            Kind::Enum(choice) => {
                let holds = |fields: Vec<&Field>| fields.into_iter().any(|own| ptr::eq(own, field));
                let variant = choice
                    .variants
                    .iter()
                    .find(|each| holds(each.payload.fields()));
                let variant = variant.map_or("", |variant| variant.name);
                format!("{property}({variant}.{})", field.name)
            }
            _ => format!("{property}({})", field.name),
        }
    }
}

/// What reads a form's answer or a tool's argument. A mutant takes the reader's place.
pub trait Reads {
    /// The value that the field gets, if any. Unless `worded`, no fault is put into words.
    fn read(field: &Field, json: &Value, worded: bool) -> Option<Value>;
}

struct Reader;

impl Reads for Reader {
    fn read(field: &Field, json: &Value, worded: bool) -> Option<Value> {
        let read = match worded {
            true => convert::field(field, json, &Limits::default()),
            false => convert::field_listing(0, field, json, &Limits::default()),
        };
        Some(read.ok()?.into_owned())
    }
}

static ANSWER: Harness = Harness::new(plan_answered, answered::<Reader>);

/// The harnesses that need the shape alone, which generic and hand-written types get too.
pub(crate) fn derived(shape: &'static Shape) -> Vec<Harness> {
    let mut harnesses = Vec::new();
    for (position, field) in shape.kind.fields().into_iter().enumerate() {
        let Rules {
            range,
            min_len,
            max_len,
            pattern,
            format,
            extra: _,
            also: _,
            check,
            is_validated: _,
            unenforced: _,
        } = field.rules;
        let measured = min_len > 0 || max_len.is_some();
        let declared = range.is_some() || measured || pattern.is_some() || format.is_some();
        // The oracle knows the field's own rules, and not what a reader or schemars' attributes add.
        let is_as_declared = field.reader.is_none()
            && ptr::eq(field.shape(), field.link.parts().0)
            && !Site::of(field).has_foreign_rules();
        if declared && is_as_declared {
            harnesses.push(ANSWER.instance(shape, position));
        }
        if field.default.is_some() && !field.stays_out() && (declared || check.is_some()) {
            harnesses.push(Harness::new(plan_default, default).about(shape, position));
        }
    }
    harnesses
}

/// One offer to a whole type, whose other fields hold their plainest values.
struct Offer {
    whole: Sample,
    admitted: bool,
    opaque: bool,
}

fn offer(shape: &Shape, site: &Site, any: &mut Any<'_>) -> Option<Offer> {
    let value = site.offer(any)?;
    let validated = site.is_validated() || shape.rules.check.is_some();
    // `validate` is consulted through JSON, which has no NaN.
    if validated && !is_finite(&value) {
        any.partial = true;
        return None;
    }
    let (whole, opaque) = plant(shape, site, value.clone())?;
    let admitted = site.admits(&value);
    Some(Offer {
        admitted: admitted
            && shape
                .rules
                .check
                .is_none_or(|check| check(&whole.json()).is_ok()),
        opaque: opaque || validated || !site.is_number(),
        whole,
    })
}

/// A whole type around one field's value, and whether the rest of it is opaque.
fn plant(shape: &Shape, site: &Site, value: Sample) -> Option<(Sample, bool)> {
    let mut plainest = |_: Domain<'_>| 0;
    let mut plainest = Any::new(&mut plainest, false);
    let mut builder = Builder::new(&mut plainest);
    Some((builder.around(shape, site.field, value)?, builder.opaque))
}

fn is_finite(value: &Sample) -> bool {
    match value {
        Sample::Number(number) if matches!(number.0, Digits::Single(_) | Digits::Double(_)) => {
            number.as_f64().is_finite()
        }
        _ => true,
    }
}

fn deserialized(harness: &Harness, any: &mut Any<'_>, accepts: fn(&Sample) -> bool) -> Verdict {
    let site = assume(harness.site())?;
    let refusable = site.excludes_any();
    let offer = assume(offer(harness.shape, &site, any))?;
    agree(accepts(&offer.whole), offer.admitted, refusable)
}

fn answered<R: Reads>(harness: &Harness, any: &mut Any<'_>) -> Verdict {
    let site = assume(harness.site())?;
    let (refusable, value, admitted);
    if any.symbolic {
        // A reader meets numbers that the field's type cannot hold, too.
        refusable = !(Integers::JSON.ends().into_iter()).all(|end| site.admits_integer(end));
        let number = Integers::JSON.any(any, &Vec::new);
        (value, admitted) = (Sample::Number(number), site.admits_integer(number));
    } else {
        (refusable, value) = (site.excludes_any(), assume(site.offer(any))?);
        // A form or an argument never gives a number that is not finite.
        admitted = is_finite(&value) && site.admits(&value);
    }
    let json = value.json();
    let read = R::read(site.field, &json, !any.symbolic);
    if let (Some(read), Kind::Integer { .. }) = (&read, site.core.kind) {
        claim(*read == json, "an integer is changed on its way in")?;
    }
    agree(read.is_some(), admitted, refusable)
}

pub(super) fn agree(accepted: bool, admitted: bool, refusable: bool) -> Verdict {
    claim(
        admitted | !accepted,
        "a value that breaks the constraint is accepted",
    )?;
    claim(
        accepted | !admitted,
        "a value that satisfies the constraint is refused",
    )?;
    cover(
        &["a value that is accepted", "a value that is refused"],
        [accepted, !accepted | !refusable],
    )
}

/// Only the oracle is asked here, so that code which refuses everything still fails its harness.
fn plan_deserialized(harness: &Harness, accepts: fn(&Harness, Number) -> bool) -> Plan {
    let property = harness.named("constraint");
    let Some(site) = harness.site() else {
        return Plan::new(property, "", NO_VALUE);
    };
    let finds = |wanted: fn(Offer) -> bool| {
        ever(|any| offer(harness.shape, &site, any).is_some_and(wanted))
    };
    let reach = match () {
        () if finds(|offer| !offer.opaque) => Reach::Symbolic,
        () if finds(|offer| offer.admitted) => Reach::Executed,
        () => return Plan::new(property, "", NO_VALUE),
    };
    let domain = match harness.shape.kind.fields().len() {
        1 => site.domain(),
        _ => format!("{}, with the other fields fixed", site.domain()),
    };
    let model = match (site.core.kind, declared(&site)) {
        (Kind::Integer { min, max, .. }, Some(declared)) if harness.shape.rules.check.is_none() => {
            let (domain, code) = (Integers::between(min.min(0), max), (*harness, accepts));
            Some(Model::Range(Filter::probe(
                declared,
                domain,
                &site.ends(),
                code,
            )))
        }
        _ => None,
    };
    Plan::new(property, domain, reach).modelled(model)
}

fn plan_answered(harness: &Harness) -> Plan {
    let property = harness.named("answer");
    let satisfiable =
        |site: &Site| ever(|any| site.offer(any).is_some_and(|value| site.admits(&value)));
    let Some(site) = harness.site().filter(satisfiable) else {
        return Plan::new(property, "", NO_VALUE);
    };
    // With serde_json's `arbitrary_precision`, a number is held as its text.
    let is_binary = !std::mem::needs_drop::<serde_json::Number>();
    let admits_any = || ever(|any| site.admits_integer(Integers::JSON.any(any, &|| site.ends())));
    if !(is_binary && site.is_constant() && admits_any()) {
        return Plan::new(property, site.domain(), Reach::Executed);
    }
    Plan {
        symbolic_domain: Some("every JSON integer of 64 bits"),
        ..Plan::new(property, site.domain(), Reach::Symbolic)
    }
}

fn declared(site: &Site) -> Option<IntegerRules> {
    if site.is_validated() {
        return None;
    }
    IntegerRules::ranges(&site.core.kind, site.ranges())
}

fn default(harness: &Harness, _: &mut Any<'_>) -> Verdict {
    let Site { field, .. } = assume(harness.site())?;
    let value = assume(field.default)?();
    claim(
        Reader::read(field, &value, true).is_some(),
        "the default breaks the constraint",
    )?;
    cover(&["the default"], [true])
}

fn plan_default(harness: &Harness) -> Plan {
    let model = harness.site().and_then(|site| {
        let given = site.field.default?().as_number()?.as_i128()?;
        let declared = declared(&site)?;
        Some(Model::Default { declared, given })
    });
    Plan::new(harness.named("default"), "the default", Reach::Executed).modelled(model)
}
