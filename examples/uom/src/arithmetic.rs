//! Arithmetic across registrations, where the result's type is known only at run time.

use std::marker::PhantomData;

use elicit_runtime::literal::NoLiteral;
use elicit_runtime::{AnyHandle, Plugin, ToolError, Toolset, elicit};

use crate::measure::{Expression, Kept, Measure};
use crate::quantity::{Dimension, Quantity, Storage, spelled};
use crate::tools::Registration;

/// A plugin for each registered quantity, and `qty` for arithmetic across them.
#[derive(Default)]
pub struct Quantities {
    plugins: Vec<Toolset>,
    kinds: Vec<Kind>,
}

/// A registration with its type erased.
struct Kind {
    name: &'static str,
    dimension: Dimension,
    storage: &'static str,
    open: fn(&AnyHandle) -> Option<Result<Operand, NoLiteral>>,
    keep: fn(&str, f64, Expression) -> Result<Kept, ToolError>,
}

struct Operand {
    /// In base units.
    value: f64,
    expression: Expression,
    widened: Expression,
}

impl Quantities {
    /// Serves a quantity as `name__new`, `name__get` and so on.
    #[must_use]
    pub fn register<Q: Quantity>(mut self, name: &'static str) -> Self {
        let quantity = PhantomData::<Q>;
        self.plugins
            .push(Registration { name, quantity }.named(name));
        self.kinds.push(Kind {
            name,
            dimension: Q::DIMENSION,
            storage: Q::Value::NAME,
            open: |handle| {
                let measure = handle.downcast_ref::<Measure<Q>>()?;
                Some(measure.widened().map(|widened| Operand {
                    value: measure.quantity.to_base().into(),
                    expression: measure.expression.clone(),
                    widened,
                }))
            },
            keep: |name, value, expression| {
                Measure::keep(name, Q::from_base(Storage::nearest(value)), expression)
            },
        });
        self
    }
}

impl Plugin for Quantities {
    fn into_toolset(self) -> Toolset {
        let group = Toolset::group("quantities").with(Arithmetic(self.kinds));
        self.plugins.into_iter().fold(group, Toolset::with)
    }
}

struct Arithmetic(Vec<Kind>);

#[elicit(plugin = "qty")]
impl Arithmetic {
    /// Add two quantities of one dimension.
    pub fn add(&self, left: AnyHandle, right: AnyHandle) -> Result<Kept, ToolError> {
        self.apply(&left, '+', &right, |left, right| left + right)
    }

    /// Subtract a quantity from one of the same dimension.
    pub fn sub(&self, left: AnyHandle, right: AnyHandle) -> Result<Kept, ToolError> {
        self.apply(&left, '-', &right, |left, right| left - right)
    }

    /// Multiply two quantities. The result says which quantity's tools take it.
    pub fn mul(&self, left: AnyHandle, right: AnyHandle) -> Result<Kept, ToolError> {
        self.apply(&left, '*', &right, |left, right| left * right)
    }

    /// Divide one quantity by another. The result says which quantity's tools take it.
    pub fn div(&self, left: AnyHandle, right: AnyHandle) -> Result<Kept, ToolError> {
        self.apply(&left, '/', &right, |left, right| left / right)
    }

    fn apply(
        &self,
        left: &AnyHandle,
        operator: char,
        right: &AnyHandle,
        work: fn(f64, f64) -> f64,
    ) -> Result<Kept, ToolError> {
        let (left_kind, left) = self.open(left, "left")?;
        let (right_kind, right) = self.open(right, "right")?;
        let (a, b) = (left_kind.dimension, right_kind.dimension);
        let asked = format!("{} {operator} {}", left_kind.name, right_kind.name);
        let dimension = match operator {
            '*' => std::array::from_fn(|base| a[base] + b[base]),
            '/' if right.value == 0.0 => return Err("`right` is zero, and cannot divide.".into()),
            '/' => std::array::from_fn(|base| a[base] - b[base]),
            _ if a == b => a,
            _ => {
                let (a, b) = (spelled(a), spelled(b));
                return Err(format!("The dimensions of {asked} differ: {a} and {b}.").into());
            }
        };

        // The result keeps its operands' storage if they agree and it is registered so.
        let find = |storage| {
            (self.0.iter()).find(|kind| kind.dimension == dimension && kind.storage == storage)
        };
        let same = find(left_kind.storage).filter(|_| left_kind.storage == right_kind.storage);
        let (kind, expression) = match (same, find(f64::NAME)) {
            (Some(kind), _) => (kind, left.expression.binary(operator, &right.expression)?),
            (None, Some(kind)) => (kind, left.widened.binary(operator, &right.widened)?),
            (None, None) => {
                let dimension = spelled(dimension);
                return Err(format!(
                    "{asked} is in {dimension}, for which no quantity is registered."
                )
                .into());
            }
        };
        (kind.keep)(kind.name, work(left.value, right.value), expression)
    }

    fn open(&self, handle: &AnyHandle, side: &str) -> Result<(&Kind, Operand), ToolError> {
        let mut opened = (self.0.iter()).filter_map(|kind| Some((kind, (kind.open)(handle)?)));
        let (kind, operand) =
            (opened.next()).ok_or_else(|| format!("`{side}` is not a handle to a quantity."))?;
        Ok((kind, operand?))
    }
}
