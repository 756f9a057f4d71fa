//! The HTTP request that a test's calls appear to come in.

use std::sync::Arc;

use http::{Extensions, Request};

use super::Profile;
use crate::call::caller::Caller;
use crate::error::Error;

#[derive(Debug, Clone, Default)]
pub(super) struct Head {
    headers: Vec<(String, String)>,
    query: Option<String>,
    extensions: Extensions,
}

impl Profile {
    /// Adds a header to each request.
    ///
    /// With a header, a query or an extension, the server treats the client as an HTTP client:
    /// [`Caller::http`] has the request, and [`Server::actor`](crate::Server::actor) is asked for
    /// its actor. A request that HTTP would refuse with status 401 gets JSON-RPC error -32600.
    ///
    /// ```
    /// use elicit_runtime::testing::{Profile, Protocol};
    ///
    /// let ada = Profile::new(Protocol::V2026_07_28)
    ///     .header("authorization", "Bearer ada's")
    ///     .query("region=eu");
    /// ```
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let head = self.head.get_or_insert_default();
        head.headers.push((name.into(), value.into()));
        self
    }

    /// Sets the query of each request, as it is written after the `?`. See [`header`](Self::header).
    #[must_use]
    pub fn query(mut self, query: impl Into<String>) -> Self {
        self.head.get_or_insert_default().query = Some(query.into());
        self
    }

    /// Puts a value in each request's extensions, as middleware would. See [`header`](Self::header).
    #[must_use]
    pub fn extension(mut self, value: impl Clone + Send + Sync + 'static) -> Self {
        self.head.get_or_insert_default().extensions.insert(value);
        self
    }

    /// Gives the caller this profile's request, if it has one.
    pub(super) fn attach_request(&self, caller: &mut Caller) -> Result<(), Error> {
        let Some(head) = &self.head else {
            return Ok(());
        };
        let mut request = Request::post(match &head.query {
            Some(query) => format!("/mcp?{query}"),
            None => "/mcp".to_owned(),
        });
        for (name, value) in &head.headers {
            request = request.header(name, value);
        }
        let request = request.body(()).map_err(|error| {
            Error::new(format_args!(
                "the profile's query or a header is not valid in HTTP: {error}"
            ))
        })?;
        let (mut parts, ()) = request.into_parts();
        parts.extensions = head.extensions.clone();
        caller.remote = Some(Arc::new(parts));
        Ok(())
    }
}
