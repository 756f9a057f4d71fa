//! The shapes of the standard types, and of other crates' types behind features.

mod containers;
mod scalars;
mod texts;
