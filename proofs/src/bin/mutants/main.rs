//! Runs the harnesses on code with a fault put in. Every subject here must fail.

mod choices;
mod unfollowable;
mod values;

use std::process::ExitCode;

use elicit_runtime::__private::{Carries, Harness, Subject, flow_mutants};
use elicit_runtime::proofs::Runner;
use elicit_runtime::{And, Prop, Proposition, VerifiedWorkflow, elicit};

use choices::{Backdoor, HidesLabel, LosesLabel, MovesAlias, OffByOne};
use unfollowable::{CallsOut, PanicsOnce, ReadsAnywhere};
use values::{
    AcceptsNan, AcceptsOneU64, CountsBytes, DropsTopBit, ExcludesEnd, LosesEnd, MergesVariants,
    ReadsAnything, RoundsF64, StaleDefault, SwapsFields, WideShape,
};

#[elicit(prop)]
struct Left;

#[elicit(prop)]
struct Right;

/// An `And` that forgets its right side.
struct DropsRight;

impl Carries for DropsRight {
    const WHOLE: &'static Proposition = And::<Left, Right>::PROPOSITION;

    fn sources() -> [String; 3] {
        [
            Left::kani_proof(),
            Left::verus_proof(),
            Left::creusot_proof(),
        ]
    }
}

/// Evidence with a flag in it.
type HasSize = bool;

macro_rules! mutants {
    ($($mutant:ident: $harness:ident($($argument:expr),*),)*) => {
        vec![$(Subject::mutant(
            stringify!($mutant),
            const { &[Harness::$harness::<$mutant>($($argument),*)] },
        )),*]
    };
}

fn main() -> ExitCode {
    let mut subjects = mutants! {
        LosesLabel: label_count(),
        OffByOne: label_count(),
        MovesAlias: labels(),
        HidesLabel: labels(),
        Backdoor: unknown_label(),
        ExcludesEnd: constraint(0),
        AcceptsOneU64: constraint(0),
        AcceptsNan: constraint(0),
        CountsBytes: constraint(0),
        ReadsAnything: answer(values::PORT, 0),
        StaleDefault: default(0),
        MergesVariants: lossless_choice(),
        DropsTopBit: lossless_number(),
        LosesEnd: lossless(),
        SwapsFields: settles(),
        WideShape: limits(),
        RoundsF64: read_back(),
        HasSize: zero_sized(),
        DropsRight: carries(),
        PanicsOnce: constraint(0),
        CallsOut: constraint(0),
        ReadsAnywhere: constraint(0),
    };
    subjects.extend(flow_mutants());
    Runner::of(subjects).main()
}
