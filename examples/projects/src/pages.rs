//! The web page on which a person enters a secret.

use axum::extract::{Form, Path, State};
use axum::http::{HeaderMap, StatusCode, header::ORIGIN};
use axum::response::Html;
use axum::routing::get;
use serde::Deserialize;

use crate::access::Tokens;
use crate::config::Config;
use crate::settings::Name;
use crate::store::Store;

#[derive(Clone)]
pub struct Pages {
    url: String,
    store: Store,
    tokens: Tokens,
    read_only: bool,
}

impl Pages {
    pub fn new(url: &str, config: &Config) -> Self {
        Self {
            url: url.trim_end_matches('/').to_owned(),
            store: config.store.clone(),
            tokens: config.tokens.clone(),
            read_only: config.read_only,
        }
    }

    /// The client sees this URL, so it grants nothing: the page has the person sign in.
    pub fn secret_url(&self, tenant: &Name, project: &Name, key: &Name) -> String {
        format!("{}/secrets/{tenant}/{project}/{key}", self.url)
    }

    pub fn router(self) -> axum::Router {
        axum::Router::new()
            .route("/secrets/{tenant}/{project}/{key}", get(show).post(save))
            .with_state(self)
    }
}

/// A `Name` is checked as it is deserialized, so it is safe in HTML and in a file's name.
type Place = Path<(Name, Name, Name)>;

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    token: String,
    value: String,
}

async fn show(State(pages): State<Pages>, Path((_, project, key)): Place) -> Html<String> {
    let sign_in = if pages.tokens.are_checked() {
        "<p><label>Your access token <input name=token type=password required></label>"
    } else {
        ""
    };
    Html(format!(
        "<!doctype html><title>{key}</title><h1>A secret for {project}</h1><form method=post>\
         {sign_in}<p><label>{key} <input name=value type=password required></label>\
         <p><button>Save</button></form>"
    ))
}

async fn save(
    State(pages): State<Pages>,
    Path((tenant, project, key)): Place,
    headers: HeaderMap,
    Form(entry): Form<Entry>,
) -> Result<&'static str, (StatusCode, String)> {
    let forbidden = |text| (StatusCode::FORBIDDEN, text);
    let user = pages.tokens.user(&entry.token).map_err(forbidden)?;
    let from_another_site = headers
        .get(ORIGIN)
        .is_some_and(|origin| *origin != pages.url);
    if user.tenant != tenant || user.read_only || pages.read_only || from_another_site {
        return Err(forbidden("You may not change this project.".into()));
    }
    let saved = pages.store.account(tenant).write(|books| {
        books.project(&project)?.secrets.insert(key, entry.value);
        Ok("Saved. You can close this page.")
    });
    saved.map_err(|error| (StatusCode::CONFLICT, error.to_string()))
}
