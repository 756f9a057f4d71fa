//! Lets a session keep only its last few results that have been written out.
//!
//! A connection may be dead without the server knowing, so its client may yet ask for one of them
//! again. But rmcp would keep them all for a while, and go through them for every message.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use rmcp::transport::streamable_http_server::session::local::LocalSessionHandle;

use crate::lock::locked;

const MOST_KEPT: usize = 4;

/// The ids of those results' streams, the oldest first.
#[derive(Clone, Default)]
pub(super) struct Delivered(Arc<Mutex<VecDeque<u64>>>);

impl Delivered {
    pub(super) fn note(&self, stream: u64, worker: &LocalSessionHandle) {
        let mut streams = locked(&self.0);
        streams.push_back(stream);
        if streams.len() > MOST_KEPT
            && let Some(oldest) = streams.pop_front()
        {
            let worker = worker.clone();
            tokio::spawn(async move { worker.close_request_wise_channel(oldest).await });
        }
    }
}
