//! The state of `site_router`, which the server and its emitted programs both depend on.

/// A state of the host's own, which the emitted program gets from this crate.
#[cfg_attr(feature = "elicit", elicit_runtime::elicit)]
#[derive(Debug, Clone, Default)]
pub struct Site {
    /// What the site is called.
    pub name: String,
    /// Whom its handlers let in.
    #[cfg_attr(feature = "elicit", elicit(default))]
    pub members: Vec<String>,
}
