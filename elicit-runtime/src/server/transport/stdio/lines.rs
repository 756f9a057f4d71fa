//! Reads one message from each line, and holds no more of it than the limits allow.

use std::mem;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::streams::{BUFFER_BYTES, Reader};
use crate::limits::Limits;
use crate::server::transport::message::Flaw;
use crate::server::transport::scanner::Scanner;

pub(super) struct Lines {
    input: BufReader<Reader>,
    limits: Limits,
    /// The part of the current line that has been read.
    text: Vec<u8>,
    scanner: Scanner,
    /// Whether the current line was refused before its end came.
    is_refused: bool,
}

impl Lines {
    pub(super) fn new(input: Reader, limits: Limits) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            limits,
            text: Vec::new(),
            scanner: Scanner::default(),
            is_refused: false,
        }
    }

    /// The next message, or its flaw as soon as that is known. Gives `None` at the end of the input.
    pub(super) async fn next(&mut self) -> Option<(Result<Value, Flaw>, Scanner)> {
        loop {
            // Lets the calls of a burst begin and end before more are taken on, each with a thread.
            if !self.input.buffer().is_empty() {
                tokio::task::yield_now().await;
            }
            let buffer = self.input.fill_buf().await.ok()?;
            if buffer.is_empty() && self.scanner.bytes == 0 {
                return None;
            }
            let newline = memchr::memchr(b'\n', buffer);
            let ends_line = newline.is_some() || buffer.is_empty();
            let piece = &buffer[..newline.unwrap_or(buffer.len())];
            if !self.is_refused {
                self.scanner.feed(piece);
                match self.scanner.excess(&self.limits) {
                    None => self.text.extend_from_slice(piece),
                    Some(_) => self.text = Vec::new(),
                }
            }
            let consumed = piece.len() + usize::from(newline.is_some());
            self.input.consume(consumed);

            let excess = self.scanner.excess(&self.limits);
            if ends_line {
                self.is_refused = false;
                let mut scanner = mem::take(&mut self.scanner);
                let text = mem::take(&mut self.text);
                if excess.is_some() || !text.trim_ascii().is_empty() {
                    return Some((scanner.parse(&text, &self.limits), scanner));
                }
            } else if let Some(flaw @ Flaw::TooLong(_)) = excess
                // Some clients write the id last.
                && self.scanner.is_identified()
            {
                self.is_refused = true;
                return Some((Err(flaw), mem::take(&mut self.scanner)));
            }
        }
    }
}
