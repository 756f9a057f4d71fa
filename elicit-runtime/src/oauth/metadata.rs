//! The document that tells a client where to sign in: RFC 9728's protected resource metadata.

use std::collections::BTreeSet;

use axum::Router;
use axum::routing::{MethodRouter, get};
use http::header::CONTENT_TYPE;
use serde_json::json;
use tower_http::cors::CorsLayer;

use super::OAuth;
use super::url::Url;
use crate::server::catalog::Tools;
use crate::server::transport::http::access::PATH;

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

pub(super) fn url(resource: &Url) -> String {
    resource.at(&format!("{WELL_KNOWN}{}", resource.path()))
}

/// The routes that serve the document. If the resource's path is not the usual one, they also
/// serve the MCP `endpoint` there.
pub(super) fn routes(
    settings: &OAuth,
    resource: &Url,
    tools: &Tools,
    endpoint: MethodRouter,
) -> Router {
    let mut document = json!({
        "resource": settings.resource,
        "authorization_servers": [settings.issuer],
        "bearer_methods_supported": ["header"],
        "resource_name": tools.runtime.settings.name,
    });
    let mut scopes: BTreeSet<&str> = settings.initial_scopes.iter().map(String::as_str).collect();
    for tool in tools.catalog.all() {
        scopes.extend(tool.info.scopes.iter().copied());
    }
    if !scopes.is_empty() {
        document["scopes_supported"] = json!(scopes);
    }
    // It is public, and a client in a browser reads it from another origin.
    let headers = [(CONTENT_TYPE, "application/json")];
    let document = get((headers, document.to_string())).layer(CorsLayer::permissive());

    let mut router = Router::new().route(WELL_KNOWN, document.clone());
    if !resource.path().is_empty() {
        router = router.route(&format!("{WELL_KNOWN}{}", resource.path()), document);
        if resource.path() != PATH {
            router = router.route_service(resource.full_path(), endpoint);
        }
    }
    router
}
