#!/bin/sh
# rustdoc writes JSON only behind an unstable flag. Were this variable set for cargo itself,
# proc-macro2's build script would see it, and every dependency would be compiled again.
RUSTC_BOOTSTRAP=elicit_runtime exec rustdoc "$@"
