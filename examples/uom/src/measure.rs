//! The value behind a handle: a real uom quantity, and the expression that led to it.

use elicit_runtime::literal::{Code, Dependency, NoLiteral};
use elicit_runtime::{AnyHandle, ToolError, code, elicit};

use crate::{Quantity, Storage, Unit};

/// A longer expression gives way to its value, since each `x + x` would double it.
const MAX_EXPRESSION_BYTES: usize = 2000;

pub(crate) struct Measure<Q> {
    pub(crate) quantity: Q,
    pub(crate) expression: Expression,
}

/// Rust code for a quantity, in a program that has `use uom::si;`.
#[derive(Clone)]
pub(crate) struct Expression {
    pub(crate) code: Code,
    is_compound: bool,
}

/// A quantity that the server keeps.
#[elicit]
pub(crate) struct Kept {
    handle: AnyHandle,
    /// The prefix of the tools that take the handle.
    quantity: String,
    value: f64,
    /// The base unit, in which `value` is given.
    unit: String,
}

impl<Q: Quantity> Measure<Q> {
    /// Leaves a quantity on the server, under the registration of this name.
    pub(crate) fn keep(
        name: &str,
        quantity: Q,
        mut expression: Expression,
    ) -> Result<Kept, ToolError> {
        let value = quantity.to_base();
        if !value.into().is_finite() {
            let storage = Q::Value::NAME;
            return Err(
                format!("The result is too large for `{storage}`, so it was not kept.").into(),
            );
        }
        if expression.code.source().len() > MAX_EXPRESSION_BYTES {
            expression = Expression::new::<Q>(value, &Q::base_unit())?;
        }
        Ok(Kept {
            handle: AnyHandle::new(Self {
                quantity,
                expression,
            }),
            quantity: name.to_owned(),
            // Through text, so that 0.1f32 is not shown as 0.10000000149.
            value: value.to_string().parse()?,
            unit: Q::base_unit().names[0].to_owned(),
        })
    }

    /// The expression for the same quantity in `f64`. uom does not mix storage types.
    pub(crate) fn widened(&self) -> Result<Expression, NoLiteral> {
        if Q::Value::NAME == f64::NAME {
            return Ok(self.expression.clone());
        }
        let value = code!("f64::from({}.value)", self.expression.operand())?;
        Expression::call::<Q, f64>(value, &Q::base_unit())
    }
}

impl Expression {
    pub(crate) fn new<Q: Quantity>(value: Q::Value, unit: &Unit) -> Result<Self, NoLiteral> {
        Self::call::<Q, Q::Value>(code!("{}", value)?, unit)
    }

    pub(crate) fn binary(&self, operator: char, right: &Self) -> Result<Self, NoLiteral> {
        Ok(Self {
            code: code!(
                "{} {} {}",
                self.operand(),
                Code::new(operator),
                right.operand()
            )?,
            is_compound: true,
        })
    }

    fn call<Q: Quantity, V: Storage>(value: Code, unit: &Unit) -> Result<Self, NoLiteral> {
        let (storage, unit) = (V::NAME, &unit.identifier);
        let function = format!(
            "si::{storage}::{}::new::<si::{}::{unit}>",
            Q::TYPE,
            Q::MODULE
        );
        let uom = Dependency::version("uom", "0.38").without_default_features();
        let uom = uom.features(["si", "std", storage]);
        Ok(Self {
            code: code!("{}({})", Code::new(function), value)?.needing(uom),
            is_compound: false,
        })
    }

    fn operand(&self) -> Code {
        match self.is_compound {
            true => self.code.clone().between("(", ")"),
            false => self.code.clone(),
        }
    }
}
