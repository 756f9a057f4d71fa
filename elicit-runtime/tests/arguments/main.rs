//! How arguments and answers are converted, and what tool schemas look like, as a client sees them.

mod blanks;
mod conversions;
mod faults;
mod limits;
mod options;
mod patterns;
mod plain;
mod portable;
mod properties;
mod routes;
mod samples;
mod schemas;
mod session;
mod startup;
mod structures;
mod untagged;
mod warnings;
