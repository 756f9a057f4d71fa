//! Appends a recording's calls to its file.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use super::log::{Entry, Header, VERSION};
use crate::call::caller::Owner;
use crate::value::digest::Digest;

/// One recording's file. No other recording writes to it, so only its last line can be torn.
pub(super) struct LogFile {
    path: PathBuf,
    is_created: bool,
    /// What a failed write has left for the next one, so that the file never has a gap.
    unwritten: Vec<u8>,
}

impl LogFile {
    /// A file that will exist from the first call on.
    pub(super) fn new(directory: &Path, owner: &Owner) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(1);
        let owner = match owner {
            // An id may hold anything, and a file's name should not give it away.
            Owner::Actor(actor) => {
                let digest =
                    Digest::default().value(&serde_json::json!([actor.id(), actor.scope()]));
                digest
                    .finish()
                    .chars()
                    .filter(char::is_ascii_alphanumeric)
                    .take(16)
                    .collect()
            }
            Owner::Local | Owner::Anonymous | Owner::Connection(_) => "local".to_owned(),
        };
        let name = format!(
            "{}-{owner}-{}-{}.jsonl",
            jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.6fZ"),
            std::process::id(),
            COUNT.fetch_add(1, Ordering::Relaxed),
        );
        let mut file = Self {
            path: directory.join(name),
            is_created: false,
            unwritten: Vec::new(),
        };
        file.begin();
        file
    }

    /// Saves the last of the recording's entries.
    ///
    /// The call has run already, so a failure here is reported and must not become its result.
    pub(super) fn append(&mut self, entries: &[Entry]) {
        if let Some(entry) = entries.last() {
            self.queue(entry);
        }
        let mut saved = self.flush();
        let is_missing = matches!(&saved, Err(error) if error.kind() == io::ErrorKind::NotFound);
        // Someone has moved the file away. Later calls use what earlier ones made, so it starts over.
        if self.is_created && is_missing {
            self.begin();
            for entry in entries {
                self.queue(entry);
            }
            saved = self.flush();
        }
        if let Err(error) = saved {
            tracing::error!(target: "elicit", path = %self.path.display(), %error, "a call was not saved; the next one tries again");
        }
    }

    fn begin(&mut self) {
        self.is_created = false;
        self.unwritten.clear();
        self.queue(&Header {
            elicit_log: VERSION,
        });
    }

    fn queue(&mut self, line: &impl Serialize) {
        // Lines are made of strings and lists, and a `Vec` takes every write.
        _ = serde_json::to_writer(&mut self.unwritten, line);
        self.unwritten.push(b'\n');
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options
            .append(true)
            .create_new(!self.is_created)
            .open(&self.path)?;
        self.is_created = true;
        while !self.unwritten.is_empty() {
            match file.write(&self.unwritten)? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                written => drop(self.unwritten.drain(..written)),
            }
        }
        Ok(())
    }
}
