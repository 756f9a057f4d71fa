//! Puts the server together, and serves it over stdio or HTTP.

use axum::http::Uri;
use axum::serve::ListenerExt;
use elicit_runtime::{Event, Server};
use tokio::net::TcpListener;

use crate::Failure;
use crate::access::Tokens;
use crate::config::Config;
use crate::pages::Pages;

fn server(config: Config, pages: &Pages) -> Server {
    let Config {
        store,
        tokens,
        keys,
        read_only,
        ..
    } = config;
    let (for_actor, for_account) = (tokens.clone(), tokens.clone());
    let server = Server::new("projects")
        .version(env!("CARGO_PKG_VERSION"))
        .module(concat!(env!("CARGO_CRATE_NAME"), "::tools"))
        .context(pages.clone())
        .actor(move |request| for_actor.sender(Some(request)).map(|user| user.actor()))
        .context_from(move |caller| Ok(store.account(for_account.sender(caller.http())?.tenant)))
        .filter(move |caller, tool| {
            let may_write = || {
                tokens
                    .sender(caller.http())
                    .is_ok_and(|user| !user.read_only)
            };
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
    Ok(server.serve_stdio().await?)
}

pub async fn http(config: Config, address: &str) -> Result<(), Failure> {
    let listener = TcpListener::bind(address)
        .await
        .map_err(|error| format!("cannot listen on {address}: {error}"))?;
    let address = listener.local_addr()?;
    if config.tokens.is_empty() && !address.ip().is_loopback() {
        return Err(
            format!("set PROJECTS_TOKENS, or anyone who reaches {address} can call").into(),
        );
    }
    let url = config
        .url
        .clone()
        .unwrap_or_else(|| format!("http://{address}"));
    let host = url
        .parse::<Uri>()
        .ok()
        .and_then(|url| url.host().map(str::to_owned));
    let pages = Pages::new(&url, &config);
    let mcp = server(config, &pages)
        .allow_host(host.ok_or("PROJECTS_URL is not a URL")?)
        .on_event(log)
        .shutdown_on(stopped())
        .into_route()?;

    eprintln!("serving http://{address}/mcp");
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    let serving = axum::serve(listener, pages.router().route("/mcp", mcp));
    Ok(serving.with_graceful_shutdown(stopped()).await?)
}

fn log(event: &Event) {
    let id = event.interaction_id.as_deref().unwrap_or("-");
    eprintln!("{} {} {} {id}", event.tool, event.outcome, event.reason);
}

/// Waits for Ctrl-C, or for the SIGTERM of a deploy.
async fn stopped() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let Ok(mut terminate) = signal(SignalKind::terminate()) {
            return tokio::select! {
                _ = terminate.recv() => {}
                _ = tokio::signal::ctrl_c() => {}
            };
        }
    }
    _ = tokio::signal::ctrl_c().await;
}
