//! What `#[elicit]` and `#[derive(Elicit)]` give a type.

mod constraints;
