//! A constrained value is accepted exactly when its constraint holds, and its default satisfies it.

use std::ptr;

use super::site::Site;
use crate::limits::Limits;
use crate::proofs::any::{Any, Domain, Verdict, assume, claim, cover, ever};
use crate::proofs::harness::{Harness, Plan, Reach};
use crate::proofs::sample::{Builder, Sample};
use crate::proofs::source::{Bounded, Model};
use crate::value::convert;
use crate::value::shape::{Digits, Field, Kind, Rules, Shape};
use crate::value::traits::Elicitation;

const NO_VALUE: Reach = Reach::Trusted("no value that satisfies it could be made");

impl Harness {
    /// Checks a field's constraint through the `Deserialize` of the type that has the field.
    pub const fn constraint<T: Elicitation>(field: usize) -> Self {
        let body = |harness: &Self, any: &mut Any<'_>| {
            deserialized(harness, any, |sample| sample.read::<T>().is_some())
        };
        Self::new(plan_deserialized, body).about(T::SHAPE, field)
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
    /// Whether the value may stand in the field.
    fn accepts(field: &Field, json: &serde_json::Value) -> bool;
}

struct Reader;

impl Reads for Reader {
    fn accepts(field: &Field, json: &serde_json::Value) -> bool {
        convert::field(field, json, &Limits::default()).is_ok()
    }
}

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
            check,
            unenforced: _,
        } = field.rules;
        let measured = min_len > 0 || max_len.is_some();
        let declared = range.is_some() || measured || pattern.is_some() || format.is_some();
        // The oracle knows the field's own rules, and not what a reader or schemars' attributes add.
        let is_as_declared = field.reader.is_none() && ptr::eq(field.shape(), field.link.parts().0);
        if declared && is_as_declared {
            harnesses.push(Harness::answer::<Reader>(shape, position));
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
    let mut plainest = |_: Domain<'_>| 0;
    let mut plainest = Any::new(&mut plainest, false);
    let mut builder = Builder::new(&mut plainest);
    let whole = builder.around(shape, site.field, value.clone())?;
    let admitted = site.admits(&value);
    Some(Offer {
        admitted: admitted
            && shape
                .rules
                .check
                .is_none_or(|check| check(&whole.json()).is_ok()),
        opaque: builder.opaque || validated || !site.is_number(),
        whole,
    })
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
    let value = assume(site.offer(any))?;
    // A form or an argument never gives a number that is not finite.
    let admitted = is_finite(&value) && site.admits(&value);
    agree(
        R::accepts(site.field, &value.json()),
        admitted,
        site.excludes_any(),
    )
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
fn plan_deserialized(harness: &Harness) -> Plan {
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
    Plan::new(property, domain, reach).modelled(bounded(&site).map(Model::Range))
}

fn plan_answered(harness: &Harness) -> Plan {
    let property = harness.named("answer");
    let satisfiable =
        |site: &Site| ever(|any| site.offer(any).is_some_and(|value| site.admits(&value)));
    match harness.site().filter(satisfiable) {
        Some(site) => Plan::new(property, site.domain(), Reach::Executed),
        None => Plan::new(property, "", NO_VALUE),
    }
}

fn bounded(site: &Site) -> Option<Bounded> {
    Bounded::new(&site.core.kind, site.ranges()).filter(|_| !site.is_validated())
}

fn default(harness: &Harness, _: &mut Any<'_>) -> Verdict {
    let Site { field, .. } = assume(harness.site())?;
    let value = assume(field.default)?();
    claim(
        Reader::accepts(field, &value),
        "the default breaks the constraint",
    )?;
    cover(&["the default"], [true])
}

fn plan_default(harness: &Harness) -> Plan {
    let model = harness.site().and_then(|site| {
        let default = site.field.default?().as_number()?.as_i128()?;
        Some(Model::Default(bounded(&site)?, default))
    });
    Plan::new(harness.named("default"), "the default", Reach::Executed).modelled(model)
}
