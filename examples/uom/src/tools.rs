//! The generic plugin, which is served once for each quantity.

use std::marker::PhantomData;

use elicit_runtime::literal::{Code, Program, Project};
use elicit_runtime::{AnyHandle, ToolError, code, elicit};

use crate::measure::{Expression, Kept, Measure};
use crate::quantity::{self, Quantity, Storage};

pub(crate) struct Registration<Q> {
    pub(crate) name: &'static str,
    pub(crate) quantity: PhantomData<Q>,
}

#[elicit(plugin = "quantity")]
impl<Q: Quantity> Registration<Q> {
    /// Make a quantity, and get a handle to it.
    #[elicit(name = "new")]
    pub fn make(
        &self,
        value: Q::Value,
        /// uom's abbreviation or name, such as `ft`, `foot` or `feet` for a length.
        unit: &str,
    ) -> Result<Kept, ToolError> {
        let (quantity, unit) = quantity::read::<Q>(value, unit)?;
        Measure::keep(self.name, quantity, Expression::new::<Q>(value, &unit)?)
    }

    /// Give a quantity's value in a unit.
    #[elicit(read_only)]
    pub fn get(&self, handle: AnyHandle, unit: &str) -> Result<Q::Value, ToolError> {
        let (one, _) = quantity::read::<Q>(Storage::nearest(1.0), unit)?;
        let value = self.open(&handle, "handle")?.quantity.to_base() / one.to_base();
        match value.into().is_finite() {
            true => Ok(value),
            false => {
                Err("In that unit the value is too large to hold. Choose a larger unit.".into())
            }
        }
    }

    /// Add two quantities of this kind.
    pub fn add(&self, left: AnyHandle, right: AnyHandle) -> Result<Kept, ToolError> {
        let (left, right) = (self.open(&left, "left")?, self.open(&right, "right")?);
        let expression = left.expression.binary('+', &right.expression)?;
        Measure::keep(self.name, left.quantity + right.quantity, expression)
    }

    /// List the units, each as its abbreviation, singular and plural.
    #[elicit(read_only)]
    pub fn units(&self) -> Vec<[&'static str; 3]> {
        Q::units().map(|unit| unit.names).collect()
    }

    /// Write a Rust program that works the quantity out with uom, and prints it in its base unit.
    #[elicit(read_only)]
    pub fn emit(&self, handle: AnyHandle) -> Result<Project, ToolError> {
        let expression = &self.open(&handle, "handle")?.expression;
        let (name, unit) = (Q::MODULE, Q::base_unit().identifier);
        let binding = format!("let {name}: si::{}::{}", Q::Value::NAME, Q::TYPE);
        let shown = format!("{name}.into_format_args(si::{name}::{unit}, Abbreviation)");
        let program = Program::new(name)
            .item(Code::new("use uom::{fmt::DisplayStyle::Abbreviation, si};"))
            .step(code!("{} = {};", Code::new(binding), expression.code)?)
            .step(code!("println!({}, {});", "{}", Code::new(shown))?);
        Ok(program.assemble()?)
    }

    /// A `Handle<Measure<Q>>` parameter would refuse too, but in the names of uom's type-level numbers.
    fn open<'a>(&self, handle: &'a AnyHandle, parameter: &str) -> Result<&'a Measure<Q>, String> {
        let name = self.name;
        handle.downcast_ref().ok_or_else(|| format!("`{parameter}` is not a handle to a `{name}`. Use its own quantity's tools, or `qty`'s."))
    }
}
