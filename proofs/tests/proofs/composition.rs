//! A whole's proofs hold those of each part, exactly once.

use elicit_proofs::specimens::{Paid, Port, Quota, Shipped, Tier};
use elicit_runtime::{And, ElicitComplete, VerifiedWorkflow, elicit};

fn of_type<T: ElicitComplete>() -> [String; 3] {
    [T::kani_proof(), T::verus_proof(), T::creusot_proof()]
}

fn of_proposition<P: VerifiedWorkflow>() -> [String; 3] {
    [P::kani_proof(), P::verus_proof(), P::creusot_proof()]
}

#[track_caller]
fn assert_holds_once(whole: &[String; 3], part: &[String; 3]) {
    for (whole, part) in whole.iter().zip(part) {
        assert!(!part.is_empty());
        for section in part.split_inclusive("\n\n") {
            assert_eq!(whole.matches(section).count(), 1, "{section}\nin\n{whole}");
        }
    }
}

#[test]
fn a_struct_holds_each_field_types_proofs_once() {
    let quota = of_type::<Quota>();
    for part in [
        of_type::<u8>(),
        of_type::<Option<u64>>(),
        of_type::<Port>(),
        of_type::<Vec<Port>>(),
        of_type::<Tier>(),
    ] {
        assert_holds_once(&quota, &part);
    }
    for source in quota {
        assert_eq!(source.matches(" proof_port_constraint_").count(), 1);
        assert!(!source.contains("Cents"));
    }
}

#[elicit]
struct Tree<T> {
    #[elicit(range = 1..=9)]
    weight: u8,
    value: T,
    children: Vec<Tree<T>>,
}

#[test]
fn a_generic_recursive_type_holds_its_parameters_proofs_once() {
    assert_holds_once(&of_type::<Tree<(Port, Box<Port>)>>(), &of_type::<Port>());
}

#[test]
fn and_carries_both_sides_once() {
    let whole = of_proposition::<And<And<Paid, Shipped>, Paid>>();
    assert_holds_once(&whole, &of_proposition::<Paid>());
    assert_holds_once(&whole, &of_proposition::<Shipped>());
    assert!(whole[0].contains("proof_shipped_zero_sized"));
}

#[test]
fn and_gives_each_verifier_its_authors_own_proofs_as_they_were_written() {
    #[elicit(prop, verus = "../../src/paid/verus.rs")]
    struct Refunded;

    let own = [
        include_str!("../../src/paid/kani.rs"),
        include_str!("../../src/paid/verus.rs"),
        include_str!("../../src/paid/creusot.rs"),
    ];
    let whole = of_proposition::<And<And<Paid, Refunded>, And<Shipped, Paid>>>();
    let counts = whole
        .each_ref()
        .map(|source| own.map(|text| source.matches(text).count()));
    assert_eq!(counts, [[1, 0, 0], [0, 2, 0], [0, 0, 1]]);
    // Each is in a module of its own, so their names cannot collide.
    for module in [
        "pub mod proof_paid_own_proof_",
        "pub mod proof_refunded_own_proof_",
    ] {
        assert_eq!(whole[1].matches(module).count(), 1);
    }
}

#[test]
fn what_is_trusted_has_no_harness() {
    for source in of_type::<std::net::IpAddr>() {
        assert!(
            source.starts_with("// std::net::IpAddr: trusted"),
            "{source}"
        );
        assert_eq!(source.trim().lines().count(), 1);
    }
}

#[test]
fn creusot_gets_the_count_of_labels_and_not_their_text() {
    assert!(Tier::verus_proof().contains(r#"if text == "Pro, $25""#));
    assert!(Tier::creusot_proof().contains("#[ensures(result@.len() == 3)]"));
    assert!(!Tier::creusot_proof().contains("Pro, $25"));
}
