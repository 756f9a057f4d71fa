//! Functions of values that stay on the server.

use std::path::{Path, PathBuf};

use elicit_runtime::{AnyHandle, Established, Handle, elicit};

use crate::note;

/// Things on their way out. It leaves a note when it is dropped.
#[derive(Debug)]
pub struct Crate {
    file: PathBuf,
    things: Vec<String>,
}

impl Drop for Crate {
    fn drop(&mut self) {
        note(&self.file, format_args!("dropped {:?}", self.things)).expect("the file is writable");
    }
}

/// The crate has a bottom.
#[elicit(prop)]
#[derive(Debug)]
pub struct Built;

/// Two crates.
#[elicit]
#[derive(Debug)]
#[serde(rename_all = "camelCase")]
pub struct Pallet {
    /// The lower one.
    pub bottom_crate: Handle<Crate>,
    /// The others.
    pub on_top: Vec<Handle<Crate>>,
}

/// Build a crate.
#[elicit(tool)]
pub fn build(file: PathBuf) -> Result<(Handle<Crate>, Established<Built>), String> {
    Ok((
        Handle::new(Crate {
            file,
            things: Vec::new(),
        }),
        Built::established(),
    ))
}

/// Build a crate, without saying so.
#[elicit(tool)]
pub fn surprise(file: PathBuf) -> AnyHandle {
    AnyHandle::new(Crate {
        file,
        things: vec!["surprise".to_owned()],
    })
}

/// Build two crates.
#[elicit(tool)]
pub fn pallet(file: &Path) -> Pallet {
    let one = |name: &str| {
        Handle::new(Crate {
            file: file.to_owned(),
            things: vec![name.to_owned()],
        })
    };
    Pallet {
        bottom_crate: one("bottom"),
        on_top: vec![one("top")],
    }
}

/// Count what is on a pallet, and in anything else.
#[elicit(tool)]
pub fn count(pallet: Pallet, other: AnyHandle) -> String {
    let crates = pallet.on_top.iter().chain([&pallet.bottom_crate]);
    let things: usize = crates.map(|one| one.things.len()).sum();
    format!("{things} and a {}", other.type_name())
}

#[elicit(methods = "crate")]
impl Crate {
    /// Put in a copy of all that another holds, and one more thing.
    pub fn fill(#[elicit(handle)] &mut self, #[elicit(handle)] like: &Self, thing: String) {
        self.things
            .extend(like.things.iter().cloned().chain([thing]));
    }

    /// Send it off, unless it is empty.
    pub async fn ship(#[elicit(take)] mut self) -> Result<(), &'static str> {
        self.things.first().ok_or("the crate is empty")?;
        self.things.push("shipped".to_owned());
        Ok(())
    }
}
