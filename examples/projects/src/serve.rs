//! Puts the server together, and serves it over stdio or HTTP.

use std::net::IpAddr;

use axum::http::Uri;
use elicit_runtime::{Event, MemoryStore, OAuth, Server};
use tokio::net::TcpListener;

use crate::Failure;
use crate::access::{READ, Tokens};
use crate::claims::Claims;
use crate::config::Config;
use crate::pages::Pages;
use crate::store::Store;

fn server(config: Config, pages: &Pages) -> Server {
    let Config {
        store,
        tokens,
        keys,
        read_only,
        ..
    } = config;
    let for_account = tokens.clone();
    let server = Server::new("projects");
    // The claims of approvals reach the same replicas as the projects do.
    let server = match &store {
        Store::Directory(directory) => server.store(Claims(directory.join("claims"))),
        // A key suggests replicas, so the server must be told that this process is the only one.
        Store::Memory(_) if keys.is_some() => server.store(MemoryStore::new()),
        Store::Memory(_) => server,
    };
    let server = server
        .version(env!("CARGO_PKG_VERSION"))
        .module(concat!(env!("CARGO_CRATE_NAME"), "::tools"))
        .module(concat!(env!("CARGO_CRATE_NAME"), "::content"))
        .cards()
        .context(pages.clone())
        .context_from(move |caller| Ok(store.account(for_account.caller(caller)?.tenant)))
        .filter(move |caller, tool| {
            let may_write = || tokens.caller(caller).is_ok_and(|user| !user.read_only);
            tool.read_only || (!read_only && may_write())
        });
    match keys {
        Some(keys) => keys.split(',').fold(server, Server::key),
        None => server.random_key(),
    }
}

pub async fn stdio(mut config: Config) -> Result<(), Failure> {
    // Whoever starts the process is its one user.
    config.tokens = Tokens::default();
    // The page for secrets needs a port even so.
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let pages = Pages::new(&format!("http://{}", listener.local_addr()?), &config);
    let server = server(config, &pages);
    tokio::spawn(axum::serve(listener, pages.router()).into_future());
    Ok(server.local_pages().serve_stdio().await?)
}

pub async fn http(config: Config, address: &str) -> Result<(), Failure> {
    let listener = TcpListener::bind(address)
        .await
        .map_err(|error| format!("cannot listen on {address}: {error}"))?;
    let address = listener.local_addr()?;
    let url = config
        .url
        .clone()
        .unwrap_or_else(|| format!("http://{address}"));
    let uri = url.parse::<Uri>().unwrap_or_default();
    let host = uri.host().ok_or("PROJECTS_URL is not a URL")?;
    // Without tokens everyone signs in as the local user, so the runtime cannot see that the server is open.
    if !config.tokens.are_checked() {
        let advice = "set PROJECTS_TOKENS or PROJECTS_ISSUER, or anyone who reaches";
        if !address.ip().is_loopback() {
            return Err(format!("{advice} {address} can call").into());
        }
        if !is_loopback(host) {
            return Err(format!("{advice} {url} can call").into());
        }
    }
    let pages = Pages::new(&url, &config);
    let (tokens, issuer) = (config.tokens.clone(), config.issuer.clone());
    let server = server(config, &pages);
    let server = match issuer {
        Some(issuer) => {
            let oauth = OAuth::new(issuer, format!("{}/mcp", url.trim_end_matches('/')));
            let given_out = move |token: &str| Some(tokens.user(token).ok()?.actor());
            server.oauth(oauth.initial_scopes([READ]).api_keys(given_out))
        }
        None => server.actor(move |request| tokens.sender(Some(request)).map(|user| user.actor())),
    };
    let server = server.allow_host(host).on_event(log).routes(pages.router());
    eprintln!("serving http://{address}/mcp");
    Ok(server.serve_listener(listener).await?)
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

fn log(event: &Event) {
    let id = event.interaction_id.as_deref().unwrap_or("-");
    eprintln!("{} {} {} {id}", event.tool, event.outcome, event.reason);
}
