//! Writes messages as lines, and counts what the client has yet to read.

use std::io::{self, Cursor};
use std::sync::Arc;

use rmcp::model::ServerJsonRpcMessage;
use tokio::io::AsyncWriteExt;
use tokio::sync::{Mutex, watch};

use super::streams::Writer;
use crate::server::transport::typed;

/// About what the task of a message takes while it waits its turn.
const TASK_BYTES: usize = 1024;

pub(super) struct LineWriter {
    /// With the rest of the current line, which the next send finishes if its own was dropped.
    writer: Mutex<(Writer, Cursor<Vec<u8>>)>,
    unsent_bytes: watch::Sender<usize>,
}

/// A message's part of `unsent_bytes`.
struct Unsent(Arc<LineWriter>, usize);

impl LineWriter {
    pub(super) fn new(writer: Writer) -> Arc<Self> {
        Arc::new(Self {
            writer: Mutex::new((writer, Cursor::default())),
            unsent_bytes: watch::Sender::new(0),
        })
    }

    pub(super) fn send(
        self: &Arc<Self>,
        message: &ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + use<> {
        let mut line = Vec::with_capacity(TASK_BYTES);
        typed::write(message, &mut line);
        line.push(b'\n');
        let unsent = Unsent(Arc::clone(self), line.len() + TASK_BYTES);
        self.unsent_bytes.send_modify(|bytes| *bytes += unsent.1);
        async move {
            let unsent = unsent;
            let (writer, rest) = &mut *unsent.0.writer.lock().await;
            writer.write_all_buf(rest).await?;
            *rest = Cursor::new(line);
            writer.write_all_buf(rest).await?;
            *rest = Cursor::default();
            writer.flush().await
        }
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
        self.0.unsent_bytes.send_modify(|bytes| *bytes -= self.1);
    }
}
