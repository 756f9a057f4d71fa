//! What an approval shows below its message: a value, or the changes between two.
//!
//! A value is read into [`Data`], which is drawn or compared to give a [`Node`]. The view gets that
//! node as JSON, and a host's own form gets it as text.

mod align;
mod compare;
pub(crate) mod data;
mod diff;
mod draw;
mod heading;
mod markdown;
mod node;
mod secrets;
pub(crate) mod serializer;
mod spelling;

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use self::data::{Data, Failure};
use self::node::Node;
use super::digest::Digest;
use super::shape::Shape;
use crate::limits::Limits;

/// What a person reads before they approve: a text, labelled rows, a table, or [`changes`].
///
/// `confirm(show = …)` makes one from any `Serialize`, and a [`Policy`](crate::Policy) makes its own
/// with [`Details::of`]. Nothing in it is clipped or read as Markdown, and secrets are left out.
/// Past [`Limits::details_bytes`] the call is refused.
#[derive(Debug, Clone, PartialEq)]
pub struct Details(Result<Arc<Node>, Failure>);

/// Details as Markdown.
pub(crate) struct Written(String);

impl Written {
    /// The whole message of a host's own form: the author's Markdown, and then these details.
    pub(crate) fn after(&self, message: &str) -> String {
        heading::join(message, &self.0)
    }
}

/// Shows only what differs between two values, as before and after.
///
/// Texts are compared by lines, and lists by items. A secret that differs is named, but not shown.
///
/// ```
/// use elicit_runtime::changes;
///
/// let details = changes("SELECT *\nFROM orders", "SELECT id\nFROM orders");
/// assert_ne!(details, changes("SELECT *", "SELECT *"));
/// ```
pub fn changes<B, A>(before: &B, after: &A) -> Details
where
    B: Serialize + ?Sized,
    A: Serialize + ?Sized,
{
    Details::between(secrets::read(before, None), secrets::read(after, None))
}

impl Details {
    /// Shows a text as a block, a struct or a map as labelled rows, and a list of structs as a table.
    ///
    /// An approval holds only while its details stay the same. So a `HashMap` or a `HashSet` is sorted.
    /// Pass a `HashSet` as it is: in a `Vec` or in `json!` it is a list whose order changes each time.
    ///
    /// If `Serialize` fails, the call that shows these details is refused.
    ///
    /// ```
    /// use std::collections::HashSet;
    ///
    /// use elicit_runtime::Details;
    ///
    /// let regions = HashSet::from(["us", "eu"]);
    /// assert_eq!(Details::of(&regions), Details::of(&["eu", "us"]));
    /// ```
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Self {
        Self::of_shaped(value, None)
    }

    /// Also leaves out the secrets that only the shape knows of.
    pub(crate) fn of_shaped<T: Serialize + ?Sized>(
        value: &T,
        shape: Option<&'static Shape>,
    ) -> Self {
        Self::drawn(secrets::read(value, shape))
    }

    pub(crate) fn drawn(data: Result<Data, Failure>) -> Self {
        Self(data.map(|data| Arc::new(draw::whole(&data))))
    }

    fn between(before: Result<Data, Failure>, after: Result<Data, Failure>) -> Self {
        match (before, after) {
            (Ok(before), Ok(after)) => Self(compare::changes(&before, &after).map(Arc::new)),
            (Err(failure), _) | (_, Err(failure)) => Self(Err(failure)),
        }
    }

    /// Refuses details that cannot be shown whole, as far as that is known without writing them.
    pub(crate) fn check(&self, limits: &Limits) -> Result<(), Failure> {
        let node = self.0.as_ref().map_err(Failure::clone)?;
        if node.depth() > limits.depth {
            return Err(Failure::PastDepth(limits.depth));
        }
        if node.least_bytes() > limits.details_bytes {
            return Err(Failure::PastBytes(limits.details_bytes));
        }
        Ok(())
    }

    /// The text for a host's own form. The limit is on its length, whatever shows the details.
    pub(crate) fn written(&self, limits: &Limits) -> Result<Written, Failure> {
        self.check(limits)?;
        let text = self.with_node(markdown::write);
        if text.len() > limits.details_bytes {
            return Err(Failure::PastBytes(limits.details_bytes));
        }
        Ok(Written(text))
    }

    /// Every label and text.
    pub(crate) fn texts(&self) -> Vec<&String> {
        let mut texts = Vec::new();
        if let Ok(node) = &self.0 {
            node.collect_texts(&mut texts);
        }
        texts
    }

    /// Adds what is shown. The order of rows and of columns plays no part.
    pub(crate) fn digest(&self, digest: Digest) -> Digest {
        self.with_node(|node| node.digest(digest))
    }

    /// The JSON that the view draws.
    pub(crate) fn to_view(&self) -> Value {
        self.with_node(Node::to_view)
    }

    fn with_node<T>(&self, read: impl FnOnce(&Node) -> T) -> T {
        match &self.0 {
            Ok(node) => read(node),
            Err(_) => read(&Node::Remark("cannot be shown")),
        }
    }
}
