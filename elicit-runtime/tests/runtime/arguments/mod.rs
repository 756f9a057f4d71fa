//! How arguments and answers are converted, and what tool schemas look like, as a client sees them.

mod blanks;
mod conversions;
mod corpus;
mod differential;
mod faults;
mod limits;
mod options;
mod patterns;
mod plain;
mod portable;
mod properties;
mod readers;
mod routes;
mod samples;
mod schemars_attributes;
mod schemas;
mod serde_attributes;
mod session;
mod startup;
mod structures;
mod translation;
mod untagged;
mod warnings;
