//! Writes messages as lines, and counts what the client has yet to read.

use std::collections::VecDeque;
use std::io::{self, Cursor};
use std::sync::Arc;

use tokio::io::AsyncWriteExt;
use tokio::sync::{Mutex, watch};

use super::streams::Writer;
use crate::lock::locked;
use crate::server::transport::typed::Writable;

/// About what the task of a message takes while it waits its turn.
const TASK_BYTES: usize = 1024;

pub(super) struct LineWriter {
    /// The lines that are yet to be written. They are queued at once, since the futures of two
    /// sends may be polled in either order.
    queue: std::sync::Mutex<VecDeque<Vec<u8>>>,
    /// With the rest of the current line, which the next send finishes if its own was dropped.
    writer: Mutex<(Writer, Cursor<Vec<u8>>)>,
    unsent_bytes: watch::Sender<usize>,
}

/// A message's part of `unsent_bytes`.
struct Unsent {
    output: Arc<LineWriter>,
    bytes: usize,
}

impl LineWriter {
    pub(super) fn new(writer: Writer) -> Arc<Self> {
        Arc::new(Self {
            queue: std::sync::Mutex::default(),
            writer: Mutex::new((writer, Cursor::default())),
            unsent_bytes: watch::Sender::new(0),
        })
    }

    /// Queues a message. The future ends when that has been written.
    pub(super) fn send(
        self: &Arc<Self>,
        message: &dyn Writable,
    ) -> impl Future<Output = io::Result<()>> + Send + use<> {
        let mut line = Vec::with_capacity(TASK_BYTES);
        message.write(&mut line);
        line.push(b'\n');
        let unsent = Unsent {
            output: Arc::clone(self),
            bytes: line.len() + TASK_BYTES,
        };
        self.unsent_bytes.send_modify(|all| *all += unsent.bytes);
        locked(&self.queue).push_back(line);
        async move {
            let written = unsent.output.write_queue().await;
            if written.is_err() {
                // Nobody will ever read them.
                locked(&unsent.output.queue).clear();
            }
            drop(unsent);
            written
        }
    }

    async fn write_queue(&self) -> io::Result<()> {
        let (writer, rest) = &mut *self.writer.lock().await;
        writer.write_all_buf(rest).await?;
        // Lines that are queued meanwhile have sends of their own, so this one cannot go on for ever.
        let queued = locked(&self.queue).len();
        for _ in 0..queued {
            *rest = Cursor::new(locked(&self.queue).pop_front().unwrap_or_default());
            writer.write_all_buf(rest).await?;
        }
        *rest = Cursor::default();
        writer.flush().await
    }

    /// Waits until no more than this much is waiting to go out.
    pub(super) async fn drained_to(&self, most: usize) {
        if *self.unsent_bytes.borrow() > most {
            _ = self
                .unsent_bytes
                .subscribe()
                .wait_for(|&bytes| bytes <= most)
                .await;
        }
    }
}

impl Drop for Unsent {
    fn drop(&mut self) {
        self.output
            .unsent_bytes
            .send_modify(|all| *all -= self.bytes);
    }
}
