//! Binds an approval to the values that its tool has loaded.

use serde_json::Error;

use super::{Halt, Round};
use crate::call::continuation::QuestionState;
use crate::call::event::Reason;
use crate::value::digest::Digest;

/// This many changes in a row under one approval end the asking.
const MAX_CHANGES: u8 = 3;

/// A loaded parameter that is not what it was when the approval was shown.
pub(super) struct ChangedLoad {
    name: String,
    /// How often in a row this approval has met a change.
    pub(super) times: u8,
}

impl ChangedLoad {
    /// Refuses a value that never settles, for which the person would be asked without end.
    pub(super) fn check(&self) -> Result<(), Halt> {
        if self.times < MAX_CHANGES {
            return Ok(());
        }
        let name = &self.name;
        Err(Halt::refuse(
            Reason::Changed,
            format_args!(
                "`{name}` has changed under the approval {MAX_CHANGES} times in a row. If it differs \
                 each time that it is loaded, as a time or the order of a `HashSet` does, the \
                 server's author must load a stable value, or mark it `volatile`"
            ),
        ))
    }
}

impl Round {
    /// Makes a loaded value part of what is approved.
    pub(crate) fn bind(&self, name: &str, digest: Result<Digest, Error>) -> Result<(), Halt> {
        let digest = digest.map_err(|error| {
            let cause = format_args!(
                "The approval cannot be bound to `{name}`, whose `Serialize` fails ({error}). The \
                 server's author must load another type, or mark it `volatile`"
            );
            Halt::refuse(Reason::Error, cause)
        })?;
        self.state().loaded.insert(name.to_owned(), digest.finish());
        Ok(())
    }

    /// The first loaded value that is not what it was when the approval was `shown`.
    pub(super) fn changed_load(&self, shown: &QuestionState) -> Option<ChangedLoad> {
        let state = self.state();
        let mut loaded = state.loaded.iter();
        let (name, _) = loaded.find(|(name, digest)| shown.loaded.get(*name) != Some(digest))?;
        Some(ChangedLoad {
            name: name.clone(),
            times: shown.reloads.unwrap_or(0).saturating_add(1),
        })
    }
}
