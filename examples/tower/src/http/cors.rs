//! The layer for cross-origin requests.

use elicit_runtime::literal::Code;
use elicit_runtime::{code, elicit};

use crate::values::{HeaderName, Literal, Method, Origin, tower_http};

/// Let pages from other origins call the service.
#[elicit(descriptor = "cors", emit = Self::layer, needs = tower_http("cors"))]
#[elicit(validate = Self::is_usable)]
pub(crate) struct Cors {
    /// The origins that may call.
    #[elicit(len = 1..=100)]
    allow_origins: Vec<Origin>,
    /// The methods that they may use, beside the simple ones.
    #[elicit(len = ..=7, default)]
    allow_methods: Vec<Method>,
    /// The headers that they may send, or `*`.
    #[elicit(len = ..=100, default)]
    allow_headers: Vec<HeaderName>,
    /// The headers that they may read, or `*`.
    #[elicit(len = ..=100, default)]
    expose_headers: Vec<HeaderName>,
    /// Whether they may send cookies and other credentials.
    #[elicit(default)]
    allow_credentials: bool,
    /// How long a browser may remember this.
    max_age_secs: Option<u64>,
}

impl Cors {
    fn allows_any_origin(&self) -> bool {
        self.allow_origins.iter().any(|origin| **origin == "*")
    }

    fn is_usable(&self) -> Result<(), &'static str> {
        let mut headers = self.allow_headers.iter().chain(&self.expose_headers);
        match self.allow_credentials
            && (self.allows_any_origin() || headers.any(|name| **name == "*"))
        {
            true => Err("`allow_credentials` cannot go with `*`; list the origins and headers"),
            false => Ok(()),
        }
    }

    fn layer(&self) -> Literal {
        let origins = match self.allows_any_origin() {
            true => code!("tower_http::cors::Any")?,
            false => code!("[{}]", Code::each(&self.allow_origins)?)?,
        };
        let mut layer = code!(
            "tower_http::cors::CorsLayer::new().allow_origin({})",
            origins
        )?;
        let lists = [
            ("allow_methods", Code::each(&self.allow_methods)?),
            ("allow_headers", Code::each(&self.allow_headers)?),
            ("expose_headers", Code::each(&self.expose_headers)?),
        ];
        for (setter, list) in lists.iter().filter(|(_, list)| !list.source().is_empty()) {
            layer = code!("{}.{}([{}])", layer, Code::new(*setter), list)?;
        }
        if self.allow_credentials {
            layer = code!("{}.allow_credentials(true)", layer)?;
        }
        if let Some(seconds) = self.max_age_secs {
            layer = code!(
                "{}.max_age({})",
                layer,
                std::time::Duration::from_secs(seconds)
            )?;
        }
        Ok(layer)
    }
}
