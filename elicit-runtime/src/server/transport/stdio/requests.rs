//! Keeps track of the requests in progress on one connection, so that they can be cancelled.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use rmcp::model::{ProgressToken, RequestId};
use tokio_util::sync::CancellationToken;

#[derive(Default)]
pub(super) struct Requests {
    open: HashMap<RequestId, Open>,
    /// The progress tokens of the cancelled requests that are still running.
    muted: HashMap<ProgressToken, Serial>,
    begun: u64,
}

/// Tells apart the requests that have had the same id in turn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Serial(u64);

struct Open {
    serial: Serial,
    cancellation: CancellationToken,
    progress: Option<ProgressToken>,
}

impl Requests {
    pub(super) fn has(&self, id: &RequestId) -> bool {
        self.open.contains_key(id)
    }

    pub(super) fn begin(
        &mut self,
        id: RequestId,
        progress: Option<ProgressToken>,
        cancellation: CancellationToken,
    ) -> Serial {
        self.begun += 1;
        let serial = Serial(self.begun);
        if let Some(token) = &progress {
            self.muted.remove(token);
        }
        let open = Open {
            serial,
            cancellation,
            progress,
        };
        self.open.insert(id, open);
        serial
    }

    /// A cancelled request gets no more messages, so its id is free from here on.
    pub(super) fn cancel(&mut self, id: &RequestId) {
        let Some(open) = self.open.remove(id) else {
            return;
        };
        open.cancellation.cancel();
        if let Some(token) = open.progress {
            self.muted.insert(token, open.serial);
        }
    }

    pub(super) fn cancel_all(&self) {
        for open in self.open.values() {
            open.cancellation.cancel();
        }
    }

    pub(super) fn is_muted(&self, token: &ProgressToken) -> bool {
        self.muted.contains_key(token)
    }

    /// Frees the request's id. Gives `false` if it was cancelled, and so gets no response.
    pub(super) fn end(&mut self, id: RequestId, serial: Serial) -> bool {
        match self.open.entry(id) {
            Entry::Occupied(entry) if entry.get().serial == serial => {
                entry.remove();
                true
            }
            _ => {
                self.muted.retain(|_, owner| *owner != serial);
                false
            }
        }
    }
}
