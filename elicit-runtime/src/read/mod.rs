//! Reads a JSON value as the type that it is meant for, converting only without loss.
