//! Who a request comes from.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rmcp::model::Implementation;

use crate::error::ToolError;

/// A stable identity that the server derives from a request.
///
/// Continuations, sessions, handles and recordings each belong to one actor.
#[derive(Debug, Clone, Eq)]
pub struct Actor {
    id: String,
    scope: Option<String>,
    granted: Vec<String>,
}

impl PartialEq for Actor {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.scope) == (&other.id, &other.scope)
    }
}

impl Hash for Actor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.id, &self.scope).hash(state);
    }
}

impl Actor {
    /// An actor with this id. Use an account's id and not its token, which may be renewed mid-flow.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            scope: None,
            granted: Vec::new(),
        }
    }

    /// Puts the id in a scope, such as a tenant. The same id in another scope is another actor.
    #[must_use]
    pub fn in_scope(mut self, scope: impl Into<String>) -> Self {
        self.scope = Some(scope.into());
        self
    }

    /// Grants permissions: the actor may use the tools that require these `scopes`.
    ///
    /// Unlike the scope of [`in_scope`](Self::in_scope), they are not part of the actor's identity.
    #[must_use]
    pub fn granted(mut self, scopes: impl IntoIterator<Item: Into<String>>) -> Self {
        self.granted.extend(scopes.into_iter().map(Into::into));
        self
    }

    /// The actor's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The scope that [`in_scope`](Self::in_scope) has set.
    pub fn scope(&self) -> Option<&str> {
        self.scope.as_deref()
    }
}

/// The owner of handles and of a recording. A request can use only those of its own owner.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    /// The one caller of a stdio server, or this process.
    Local,
    /// Any HTTP caller without an actor. All of them share one limit, and any of them can use a
    /// handle whose id it knows.
    Anonymous,
    /// A client without an actor, on a transport of the author's own.
    Connection(u64),
    Actor(Actor),
}

/// What is known of the sender of a request.
#[derive(Clone, Default)]
pub struct Caller {
    pub(crate) actor: Option<Actor>,
    /// What a remote transport knows of the request. On stdio there is none.
    pub(crate) remote: Option<Arc<dyn Any + Send + Sync>>,
    /// The number of its connection, from 1, on a transport of the author's own. Otherwise 0.
    pub(crate) connection: u64,
    pub(crate) client: Option<Arc<Implementation>>,
    pub(crate) can_ask: bool,
}

impl Caller {
    /// The actor. Over stdio there is none.
    pub fn actor(&self) -> Option<&Actor> {
        self.actor.as_ref()
    }

    /// Whether the actor was [granted](Actor::granted) this scope.
    pub fn has_scope(&self, scope: &str) -> bool {
        let mut granted = self.actor.iter().flat_map(|actor| &actor.granted);
        granted.any(|granted| granted == scope)
    }

    /// Whether the person can be asked: by the client's own forms, in a card or on a page.
    ///
    /// ```
    /// # use elicit_runtime::Server;
    /// let server = Server::new("projects").filter(|caller, tool| tool.read_only || caller.can_ask());
    /// ```
    pub fn can_ask(&self) -> bool {
        self.can_ask
    }

    /// The `name` and `version` that the client declares. Nothing verifies them.
    ///
    /// ```
    /// # use elicit_runtime::Server;
    /// let server = Server::new("projects")
    ///     .plain_forms(|caller| caller.client().is_some_and(|client| client.name.starts_with("codex")));
    /// ```
    pub fn client(&self) -> Option<&Implementation> {
        self.client.as_deref()
    }

    pub(crate) fn owner(&self) -> Owner {
        match &self.actor {
            Some(actor) => Owner::Actor(actor.clone()),
            None if self.remote.is_some() => Owner::Anonymous,
            None if self.connection > 0 => Owner::Connection(self.connection),
            None => Owner::Local,
        }
    }

    /// The owner, for a tool that lists or replays the caller's own state. An anonymous caller is
    /// refused, since it would see the state of all the others.
    pub(crate) fn known_owner(&self) -> Result<Owner, ToolError> {
        match self.owner() {
            Owner::Anonymous => Err(ToolError::new(
                "This tool works on a caller's own state, and the server has no actor to tell its HTTP callers apart. \
             This request ran nothing. Use it over stdio, or ask the operator to identify callers.",
            )),
            owner => Ok(owner),
        }
    }
}

/// Leaves out the headers, which hold credentials.
impl std::fmt::Debug for Caller {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Caller")
            .field("actor", &self.actor)
            .finish_non_exhaustive()
    }
}
