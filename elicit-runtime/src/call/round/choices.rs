//! Binds an answer to the labels of the choices that the person ticked.
//!
//! An id may be given to another row between two rounds, and only its label shows that.

use std::collections::BTreeSet;

use crate::form::Choice;
use crate::value::digest::Digest;

/// Past this many, choices get one digest together, so that they fit into a continuation.
const MAX_DIGESTS: usize = 1000;

/// The length of a digest, which keeps 96 bits.
const DIGEST_CHARS: usize = 16;

/// What a continuation keeps of the choices that a form shows.
pub(super) fn digests(offered: &[Choice]) -> BTreeSet<String> {
    if offered.len() > MAX_DIGESTS {
        return BTreeSet::from([digest(offered)]);
    }
    offered.iter().map(|choice| digest([choice])).collect()
}

/// What a continuation keeps once the choices are ticked, or `None` if one is not as it was `shown`.
pub(super) fn if_unchanged(
    shown: &BTreeSet<String>,
    offered: &[Choice],
    ticked: &[&Choice],
) -> Option<BTreeSet<String>> {
    // A long list has one digest, so there all of it must be unchanged.
    let is_same_list = || shown.contains(&digest(offered));
    if offered.len() > MAX_DIGESTS && ticked.len() > MAX_DIGESTS {
        // So many digests would not fit into a continuation, which keeps that of the list.
        return if is_same_list() {
            Some(shown.clone())
        } else {
            None
        };
    }
    let kept = BTreeSet::from_iter(ticked.iter().map(|&choice| digest([choice])));
    if kept.is_subset(shown) || is_same_list() {
        Some(kept)
    } else {
        None
    }
}

fn digest<'a>(choices: impl IntoIterator<Item = &'a Choice>) -> String {
    let mut digest = Digest::default();
    for choice in choices {
        digest = digest.text(&choice.value).text(&choice.label);
    }
    digest.finish_short(DIGEST_CHARS)
}
