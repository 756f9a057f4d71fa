//! Why a call cannot have a handle, or cannot keep one.

use std::fmt;
use std::time::Duration;

/// Why a call cannot use the handle that it names.
#[derive(Debug)]
pub(crate) enum HandleError {
    /// This stands for every cause, so that it says nothing of other callers' handles.
    Unknown,
    GivenTwice,
    StillHeld,
    OtherType {
        held: String,
        needed: String,
    },
    OutsideCall,
}

/// A caller holds as many handles as it may.
#[derive(Debug)]
pub(crate) struct TooManyHandles {
    pub(super) limit: usize,
    pub(super) idle: Duration,
}

impl fmt::Display for HandleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str(
                "there is no such handle. It may have expired or been consumed; \
                 get a new one from the tool that gave it",
            ),
            Self::GivenTwice => {
                f.write_str("the tool changes or consumes this handle, so it cannot be given twice")
            }
            Self::StillHeld => f.write_str(
                "this handle cannot be changed or consumed, since something else still holds its \
                 value, such as a value that was made from it. End that one first",
            ),
            Self::OtherType { held, needed } => write!(
                f,
                "this is a handle to `{held}`, and the tool needs one to `{needed}`"
            ),
            Self::OutsideCall => f.write_str("a handle can be read only as an argument of a tool"),
        }
    }
}

impl fmt::Display for TooManyHandles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "one caller may hold at most {} handles. Close some, or wait until they have been idle for {}",
            self.limit,
            humantime::format_duration(self.idle),
        )
    }
}
