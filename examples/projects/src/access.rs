//! Turns a bearer token into a user of a tenant.

use std::collections::HashMap;
use std::str::FromStr;

use elicit_runtime::Actor;
use elicit_runtime::http::{header, request::Parts};

use crate::settings::Name;

/// The user and the tenant of a server that has no tokens.
const LOCAL: &str = "local";

#[derive(Clone)]
pub struct User {
    name: String,
    pub tenant: Name,
    pub read_only: bool,
}

impl User {
    /// What a question is bound to. It names the user and not the token, which may be renewed.
    pub fn actor(&self) -> Actor {
        Actor::new(&self.name).in_scope(self.tenant.as_str())
    }
}

/// Reads `ada@acme`, or `ada@acme:read-only`.
impl FromStr for User {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let reader = text.strip_suffix(":read-only");
        let (name, tenant) = (reader.unwrap_or(text).split_once('@'))
            .ok_or("a user is written USER@TENANT, or USER@TENANT:read-only")?;
        Ok(Self {
            name: name.to_owned(),
            tenant: Name::new(tenant.to_owned()).map_err(|why| format!("a tenant's name {why}"))?,
            read_only: reader.is_some(),
        })
    }
}

/// Who may come in. Without any token, everyone is the one local user.
#[derive(Clone, Default)]
pub struct Tokens(HashMap<String, User>);

impl Tokens {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn user(&self, token: &str) -> Result<User, String> {
        if self.is_empty() {
            return format!("{LOCAL}@{LOCAL}").parse();
        }
        let user = self.0.get(token).cloned();
        user.ok_or_else(|| "The access token is missing or unknown.".into())
    }

    /// The user behind an HTTP request, or the local one over stdio.
    pub fn sender(&self, request: Option<&Parts>) -> Result<User, String> {
        let header = request.and_then(|request| request.headers.get(header::AUTHORIZATION));
        let token = header.and_then(|header| header.to_str().ok()?.strip_prefix("Bearer "));
        self.user(token.unwrap_or_default())
    }
}

/// Reads `TOKEN=USER,TOKEN=USER`.
impl FromStr for Tokens {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let entry = |entry: &str| match entry.trim().rsplit_once('=') {
            Some((token, user)) if !token.is_empty() => Ok((token.to_owned(), user.parse()?)),
            _ => Err("an entry is written TOKEN=USER@TENANT".to_owned()),
        };
        text.split(',')
            .map(entry)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}
