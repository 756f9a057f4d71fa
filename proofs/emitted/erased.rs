//! Compiles the Verus and Creusot sources with their contracts erased. This is not verification.
//!
//! Each transcription has a test, which holds it to answers that the real code gave.

pub mod verus {
    include!("verus.rs");
}

pub mod creusot {
    include!("creusot.rs");
}
