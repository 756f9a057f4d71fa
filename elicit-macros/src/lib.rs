//! The `#[elicit]` attribute and the `Elicit` derive. Use them through `elicit-runtime`.

#![forbid(unsafe_code)]
