//! Fragments, descriptors and the assembler, with what they emit built by cargo.

mod assembler;
