//! Choices whose `Select` has a fault.

use elicit_runtime::__private::Labelled;
use elicit_runtime::shape::Shape;
use elicit_runtime::{Elicitation, Select, elicit};
use serde::{Deserialize, Serialize};

#[elicit]
pub enum Plan {
    Free,
    Pro,
}

/// A `Plan` with one method of `Select` replaced.
macro_rules! choice {
    ($mutant:ident, $($fault:tt)*) => {
        #[derive(Serialize, Deserialize)]
        pub struct $mutant(Plan);

        impl Elicitation for $mutant {
            const SHAPE: &'static Shape = Plan::SHAPE;
        }

        impl Labelled for $mutant {
            const LABELS: &'static [&'static str] = Plan::LABELS;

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
    LosesLabel,
    fn labels() -> Vec<&'static str> {
        vec!["Free"]
    }
}

choice! {
    OffByOne,
    fn from_label(label: &str) -> Option<Self> {
        let position = Self::labels().iter().position(|known| *known == label)?;
        Self::options().into_iter().nth(position ^ 1)
    }
}

choice! {
    IgnoresCase,
    fn from_label(label: &str) -> Option<Self> {
        Plan::from_label(if label == "pro" { "Pro" } else { label }).map(Self)
    }
}

choice! {
    Backdoor,
    fn from_label(label: &str) -> Option<Self> {
        Plan::from_label(if label == "open sesame 1001" { "Pro" } else { label }).map(Self)
    }
}
