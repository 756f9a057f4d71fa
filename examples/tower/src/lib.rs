//! An agent describes tower layers and axum routers, and keeps them as Rust code.
//!
//! Nothing here links tower: only the emitted program does.

mod balance;
mod builder;
mod http;
mod limit;
mod retry;
mod router;
mod steer;
mod util;
mod values;

use elicit_runtime::{Fragments, Plugin, Server, Toolset};
use example_site::Site;

use crate::router::Routers;

const GROUPS: [(&str, &str); 7] = [
    ("limit", "Layers that bound the load on a service."),
    ("retry", "Retries, with their backoff and budget."),
    ("http", "The layers of tower-http."),
    ("util", "Layers made from a function, and boxed services."),
    ("builder", "A stack of layers."),
    ("balance", "Load balancing, and its measures of load."),
    ("steer", "A choice among services for each request."),
];

/// The server. If it is `lazy`, each group is listed as one meta-tool.
pub fn server(lazy: bool) -> Server {
    let descriptors = GROUPS.map(|(name, about)| {
        let module = format!("{}::{name}", module_path!());
        Toolset::group(name).description(about).module(module)
    });
    let routers = Toolset::group("router")
        .description("axum routers, whose state is a String or, for `site_router`, a Site.")
        .with(Routers::<String>::default())
        .with(Routers::<Site>::default().named("site_router"));
    let server = Server::new("tower").version(env!("CARGO_PKG_VERSION")).instructions(
        "Describe a layer or a router with `__new`, get its Rust code and crates with `__emit`, \
         and put those into a program with `std__assemble`.",
    );
    (descriptors
        .into_iter()
        .chain([routers, Fragments.into_toolset()]))
    .map(|group| if lazy { group.lazy() } else { group })
    .fold(server, Server::plugin)
}
