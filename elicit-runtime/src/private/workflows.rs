//! What the expansions of propositions and of handle parameters call.

pub use crate::call::handle::{Handle, SoleUse};
pub use crate::call::proposition::{Established, Prop, Proposition, establish};

use super::{Fallback, Halt, Output, Probe, Returned, Returns, Round};
use crate::value::shape::Shape;
use crate::value::traits::Elicitation;

impl<T: Elicitation, P: Prop> Probe<(T, Established<P>)> {
    /// The shape of the value beside the evidence.
    pub fn shape(self) -> Option<&'static Shape> {
        Some(T::SHAPE)
    }
}

impl<T: Returned, P: Prop> Probe<(T, Established<P>)> {
    /// The evidence goes into the tool's description.
    pub fn returns(self, shape: Option<&'static Shape>) -> Returns {
        Returns {
            establishes: Some(P::PROPOSITION),
            ..Fallback::returns(Probe::<T>::NEW, shape)
        }
    }

    /// The value goes out alone.
    pub fn output(self, round: &Round, (value, _): (T, Established<P>)) -> Result<Output, Halt> {
        round.output(&value)
    }
}

impl<P: Prop> Probe<Established<P>> {
    /// The same as for `((), Established<P>)`.
    pub fn returns(self, shape: Option<&'static Shape>) -> Returns {
        Probe::<((), Established<P>)>::NEW.returns(shape)
    }

    /// The same as for `((), Established<P>)`.
    pub fn output(self, round: &Round, _: Established<P>) -> Result<Output, Halt> {
        round.output(&())
    }
}
