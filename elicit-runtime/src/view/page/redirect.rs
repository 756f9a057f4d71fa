//! Leads the system's browser to a page through a private file.
//!
//! Every user of a machine can read a launcher's command line, and the address is the page's secret.

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::call::continuation::random_id;

/// A file that only its owner can read, which is removed when this is dropped.
pub(super) struct Redirect(PathBuf);

impl Redirect {
    pub(super) fn to(address: &str) -> io::Result<Self> {
        let name = format!("elicit-{}.html", random_id().map_err(io::Error::other)?);
        let path = directory().join(name);
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(&path)?;
        let redirect = Self(path);
        // The address is a port on loopback and a random id, so nothing in it needs escaping.
        write!(
            file,
            "<!doctype html><title>Opening…</title><meta charset=\"utf-8\">\
             <meta http-equiv=\"refresh\" content=\"0; url={address}\"><a href=\"{address}\">Go on</a>"
        )?;
        Ok(redirect)
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Redirect {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

/// A browser that is installed as a snap has a `/tmp` of its own, and reads only the home directory.
fn directory() -> PathBuf {
    match env::home_dir() {
        Some(home) if Path::new("/snap/bin").is_dir() => home,
        _ => env::temp_dir(),
    }
}
