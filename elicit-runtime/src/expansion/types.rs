//! What the expansion of a type calls.
