//! Layers that compress and decompress responses.

use elicit_runtime::literal::Code;
use elicit_runtime::{Select, code, elicit};

use crate::values::{Literal, tower_http, word};

/// Compress responses for the clients that accept it.
#[elicit(descriptor = "compression")]
#[elicit(emit = |this| layer("compression", "CompressionLayer", &this.encodings))]
pub(crate) struct Compression {
    #[elicit(len = 1.., default = vec![Encoding::Gzip])]
    encodings: Vec<Encoding>,
}

/// Ask for compressed responses, and decompress them. This is for a client.
#[elicit(descriptor = "decompression")]
#[elicit(emit = |this| layer("decompression", "DecompressionLayer", &this.encodings))]
pub(crate) struct Decompression {
    #[elicit(len = 1.., default = vec![Encoding::Gzip])]
    encodings: Vec<Encoding>,
}

#[elicit]
#[derive(Debug, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Encoding {
    Gzip,
    Deflate,
    Br,
    Zstd,
}

/// A layer starts with every encoding whose feature is on, and other code may turn on more.
fn layer(module: &str, name: &str, wanted: &[Encoding]) -> Literal {
    let start = Code::new(format!("tower_http::{module}::{name}::new()"));
    Encoding::options()
        .iter()
        .try_fold(start, |layer, encoding| {
            let name = word(encoding, str::to_lowercase);
            match wanted.contains(encoding) {
                true => Ok(layer.needing(tower_http(&format!("{module}-{name}")))),
                false => code!("{}.no_{}()", layer, name),
            }
        })
}
