//! How the making of a key, an id or a state can fail.

use std::error::Error;
use std::fmt;

/// Why a key, a random id or a ciphertext could not be made.
#[derive(Debug)]
pub(crate) enum CryptoError {
    ShortKey { bytes: usize, needed: usize },
    NoRandomBytes(getrandom::Error),
    Cipher(chacha20poly1305::Error),
}

/// Why a state could not be signed.
#[derive(Debug)]
pub(crate) enum SealError {
    TooLarge { limit: usize },
    Json(serde_json::Error),
    Crypto(CryptoError),
}

impl fmt::Display for CryptoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ShortKey { bytes, needed } => {
                write!(f, "a key has {bytes} bytes, and needs at least {needed}")
            }
            Self::NoRandomBytes(error) => write!(f, "the system gave no random bytes: {error}"),
            Self::Cipher(error) => write!(f, "the encryption failed: {error}"),
        }
    }
}

impl Error for CryptoError {}

impl fmt::Display for SealError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { limit } => write!(
                f,
                "the answers so far pass the continuation limit of {limit} bytes"
            ),
            Self::Json(error) => error.fmt(f),
            Self::Crypto(error) => error.fmt(f),
        }
    }
}

impl From<CryptoError> for SealError {
    fn from(error: CryptoError) -> Self {
        Self::Crypto(error)
    }
}
