//! What uom knows of a quantity at compile time, as a trait that can be asked at run time.

use std::fmt::Display;
use std::ops::{Add, Div};
use std::str::FromStr;

use elicit_runtime::{ElicitComplete, ToolError, escaped};
use uom::si;
use uom::typenum::Integer;

/// The powers of metre, kilogram, second, ampere, kelvin, mole and candela.
pub(crate) type Dimension = [i8; 7];

/// A number type in which uom stores values.
pub trait Storage: ElicitComplete + Copy + Display + Into<f64> + Div<Output = Self> {
    /// Its name, which is also that of uom's module and feature for it.
    const NAME: &str;

    /// The nearest value.
    fn nearest(value: f64) -> Self;
}

impl Storage for f64 {
    const NAME: &str = "f64";

    fn nearest(value: f64) -> Self {
        value
    }
}

impl Storage for f32 {
    const NAME: &str = "f32";

    fn nearest(value: f64) -> Self {
        value as f32
    }
}

/// One of uom's units.
#[derive(Debug)]
pub struct Unit {
    /// The name of its type.
    pub identifier: String,
    /// Its abbreviation, singular and plural.
    pub names: [&'static str; 3],
}

/// A quantity such as `uom::si::f64::Length`. Its units must all start at zero, unlike °C.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a quantity that can be registered",
    note = "add it to the `quantities!` table, or implement `Quantity` with a `Value` that is `ElicitComplete`"
)]
pub trait Quantity: Copy + FromStr + Add<Output = Self> + Send + Sync + 'static {
    /// What holds the number.
    type Value: Storage;
    /// Its module in `uom::si`.
    const MODULE: &str;
    /// The name of its type.
    const TYPE: &str;
    /// The powers of the seven base units.
    const DIMENSION: [i8; 7];

    /// Every unit.
    fn units() -> impl Iterator<Item = Unit>;

    /// The unit in which it is stored.
    fn base_unit() -> Unit;

    /// The number of base units.
    fn to_base(self) -> Self::Value;

    /// That many base units.
    fn from_base(value: Self::Value) -> Self;
}

const fn dimension<D: si::Dimension + ?Sized>() -> Dimension {
    [
        D::L::I8,
        D::M::I8,
        D::T::I8,
        D::I::I8,
        D::Th::I8,
        D::N::I8,
        D::J::I8,
    ]
}

/// uom gives each module the same functions, but no trait over them.
macro_rules! quantities {
    ($($module:ident $type:ident $base:ident,)*) => {$(
        quantities!(f32 $module $type $base);
        quantities!(f64 $module $type $base);
    )*};
    (@unit $unit:expr) => {
        Unit {
            identifier: format!("{:?}", $unit),
            names: [$unit.abbreviation(), $unit.singular(), $unit.plural()],
        }
    };
    ($value:ident $module:ident $type:ident $base:ident) => {
        impl Quantity for si::$value::$type {
            type Value = $value;
            const MODULE: &str = stringify!($module);
            const TYPE: &str = stringify!($type);
            const DIMENSION: Dimension = dimension::<si::$module::Dimension>();

            fn units() -> impl Iterator<Item = Unit> {
                si::$module::units().map(|unit| quantities!(@unit unit))
            }

            fn base_unit() -> Unit {
                quantities!(@unit si::$module::Units::$base)
            }

            fn to_base(self) -> $value {
                self.value
            }

            fn from_base(value: $value) -> Self {
                Self::new::<si::$module::$base>(value)
            }
        }
    };
}

quantities! {
    acceleration Acceleration meter_per_second_squared,
    area Area square_meter,
    energy Energy joule,
    force Force newton,
    frequency Frequency hertz,
    length Length meter,
    mass Mass kilogram,
    power Power watt,
    ratio Ratio ratio,
    time Time second,
    velocity Velocity meter_per_second,
    volume Volume cubic_meter,
}

/// So many of the unit with this name, converted by uom. Case matters: `mm` is not `Mm`.
pub(crate) fn read<Q: Quantity>(value: Q::Value, name: &str) -> Result<(Q, Unit), ToolError> {
    let name = name.trim();
    let unit = Q::units().find(|unit| unit.names.contains(&name));
    let quantity = format!("{value} {name}").parse().ok();
    quantity.zip(unit).ok_or_else(|| {
        let name: String = name.chars().take(60).collect();
        let mut known: Vec<_> = Q::units().flat_map(|unit| unit.names).collect();
        known.sort_by_cached_key(|known| strsim::levenshtein(known, &name));
        known.dedup();
        known.truncate(5);
        ToolError::new(format_args!(
            "`{}` is not a unit of {}. The nearest are `{}`.",
            escaped(&name),
            Q::MODULE,
            known.join("`, `")
        ))
    })
}

/// Such as `m·s^-1`.
pub(crate) fn spelled(dimension: Dimension) -> String {
    let powers = ["m", "kg", "s", "A", "K", "mol", "cd"]
        .into_iter()
        .zip(dimension);
    let factors = powers.filter_map(|(unit, power)| match power {
        0 => None,
        1 => Some(unit.to_owned()),
        _ => Some(format!("{unit}^{power}")),
    });
    let spelled = factors.reduce(|left, right| format!("{left}·{right}"));
    spelled.unwrap_or_else(|| "1".to_owned())
}
