//! Choices whose shape, which forms and arguments are read by, or whose `Select` has a fault.

use elicit_runtime::__private::Labelled;
use elicit_runtime::shape::{Shape, Tagging, Variant};
use elicit_runtime::{Elicitation, Select, elicit};
use serde::{Deserialize, Serialize};

#[elicit]
pub enum Plan {
    #[serde(alias = "Gratis")]
    Free,
    #[elicit(label = "Paid")]
    Pro,
}

const FREE: Variant = Variant::unit("Free").aliases(&["Gratis"]);
const PRO: Variant = Variant::unit("Pro").label("Paid");

/// What is declared as `Plan` is, and has these variants in its shape and this much of `Select` replaced.
macro_rules! choice {
    ($mutant:ident, $variants:expr, $($fault:tt)*) => {
        #[derive(Serialize, Deserialize)]
        pub struct $mutant(Plan);

        impl Elicitation for $mutant {
            const SHAPE: &'static Shape =
                &Shape::enumeration::<Self>("Plan", Tagging::External, &$variants);
        }

        impl Labelled for $mutant {
            const LABELS: &'static [&'static str] = Plan::LABELS;
            const NAMES: &'static [&'static [&'static str]] = Plan::NAMES;

            fn position(&self) -> Option<usize> {
                self.0.position()
            }
        }

        impl Select for $mutant {
            fn options() -> Vec<Self> {
                Plan::options().into_iter().map(Self).collect()
            }

            $($fault)*
        }
    };
}

choice! {
    LosesLabel, [FREE, PRO],
    fn labels() -> Vec<&'static str> {
        vec!["Free"]
    }
}

choice! {
    OffByOne, [FREE, PRO],
    fn from_label(label: &str) -> Option<Self> {
        let position = Self::labels().iter().position(|known| *known == label)?;
        Self::options().into_iter().nth(position ^ 1)
    }
}

choice! { MovesAlias, [FREE.aliases(&[]), PRO.aliases(&["Gratis"])], }
choice! { HidesLabel, [FREE, Variant::unit("Pro").aliases(&["Paid"])], }
choice! { Backdoor, [FREE, PRO.aliases(&["open sesame"])], }
