//! Layers inside other descriptors.

use elicit_runtime::literal::Code;
use elicit_runtime::{code, elicit};

use crate::values::{Literal, tower};
use crate::{http, limit, retry, util};

/// Stack layers in a `ServiceBuilder`, which is a layer itself.
#[elicit(descriptor = "builder", emit = Self::stack, needs = tower("util"))]
pub(crate) struct Builder {
    /// The layers, in the order in which they see a request.
    #[elicit(len = ..=32)]
    pub(crate) layers: Vec<Layer>,
}

impl Builder {
    fn stack(&self) -> Literal {
        let calls = self.layers.iter().map(|layer| code!(".layer({})", layer));
        code!(
            "tower::ServiceBuilder::new(){}",
            calls.collect::<Result<Code, _>>()?
        )
    }
}

/// A layer: `kind` is its descriptor's name, and the rest are the arguments of its `__new`.
#[elicit(emit)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Layer {
    ConcurrencyLimit(limit::ConcurrencyLimit),
    RateLimit(limit::RateLimit),
    Timeout(limit::Timeout),
    Buffer(limit::Buffer),
    LoadShed(limit::LoadShed),
    SpawnReady(limit::SpawnReady),
    Retry(retry::Retry),
    NormalizePath(http::NormalizePath),
    PropagateHeader(http::PropagateHeader),
    SetStatus(http::SetStatus),
    Compression(http::Compression),
    Decompression(http::Decompression),
    HttpTimeout(http::HttpTimeout),
    Trace(http::Trace),
    CatchPanic(http::CatchPanic),
    Cors(http::Cors),
    ValidateHeader(http::ValidateHeader),
    SetRequestHeader(http::SetRequestHeader),
    SetResponseHeader(http::SetResponseHeader),
    SensitiveRequestHeaders(http::SensitiveRequestHeaders),
    SensitiveResponseHeaders(http::SensitiveResponseHeaders),
    MapErr(util::MapErr),
    MapRequest(util::MapRequest),
    MapResponse(util::MapResponse),
    MapResult(util::MapResult),
    AndThen(util::AndThen),
    Then(util::Then),
    BoxService(util::BoxService),
    BoxCloneService(util::BoxCloneService),
    Builder(Builder),
}
