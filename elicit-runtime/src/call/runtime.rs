//! What all calls to a started server share.

use std::sync::Arc;

use super::clock::Clock;
use super::continuation::KeyRing;
use super::handle::HandleStore;
use super::settings::ServerSettings;

pub(crate) struct Runtime {
    pub(crate) settings: ServerSettings,
    pub(crate) keys: KeyRing,
    pub(crate) clock: Arc<Clock>,
    pub(crate) handles: Arc<HandleStore>,
}

impl Runtime {
    pub(crate) fn new(settings: ServerSettings, keys: KeyRing) -> Self {
        let clock = Arc::<Clock>::default();
        Self {
            handles: HandleStore::new(Arc::clone(&clock), &settings.limits),
            settings,
            keys,
            clock,
        }
    }
}
