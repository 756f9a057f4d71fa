//! JSON Schema: written from shapes, made portable, and read back into shapes.
