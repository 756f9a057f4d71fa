//! The committed sources for the three verifiers are what is emitted. Kani's is compiled here, and
//! the others in `proofs/emitted`. This is not verification.
//!
//! `EMITTED=overwrite cargo test -p elicit-proofs` rewrites the files.

use std::path::Path;
use std::{env, fs};

use elicit_proofs::specimens::{
    Cents, Contact, Offset, Paid, Quota, Ratio, Serial, Shipped, Shutdown, Tier,
};
use elicit_runtime::{And, ElicitComplete, VerifiedWorkflow};
use syn::{Item, Meta};

use crate::report::{RUNNER, scratch};

/// Each harness becomes a test, which runs it once.
mod harnesses {
    mod kani {
        pub use core::prelude::v1::test as proof;

        pub fn any_where(admits: impl FnOnce(&u128) -> bool) -> u128 {
            admits(&1).into()
        }

        pub fn any() -> u32 {
            1
        }

        pub fn assume(_: bool) {}

        macro_rules! cover {
            ($condition:expr) => {
                let _: bool = $condition;
            };
        }
        pub(super) use cover;
    }

    use elicit_proofs::specimens::pay;

    include!("../../emitted/kani.rs");

    // What the expansion puts beside a type when Kani compiles it.
    elicit_runtime::__elicit_kani!(
        beside_its_type,
        elicit_runtime::__private::Harness::label_count::<super::Tier>()
    );
    elicit_runtime::__elicit_kani!(mod beside_its_proposition = "../../src/paid/kani.rs");
}

type Specimens = (
    Quota,
    Cents,
    Offset,
    Ratio,
    Serial,
    Shutdown,
    Contact,
    std::num::NonZeroI8,
);

/// One of each kind of harness and transcription.
fn sources() -> [(&'static str, String); 3] {
    let flow = scratch();
    let mut emit = std::process::Command::new(RUNNER);
    let emit = emit
        .args(["--subject", "__private::Flow", "--emit"])
        .arg(&flow);
    assert!(emit.status().unwrap().success());
    type Both = And<Paid, Shipped>;
    let sources = [
        ("kani.rs", Specimens::kani_proof() + &Both::kani_proof()),
        ("verus.rs", Specimens::verus_proof() + &Both::verus_proof()),
        (
            "creusot.rs",
            Specimens::creusot_proof() + &Both::creusot_proof(),
        ),
    ];
    sources.map(|(file, source)| (file, source + &fs::read_to_string(flow.join(file)).unwrap()))
}

#[test]
fn the_compiled_sources_are_what_is_emitted() {
    for (file, source) in sources() {
        let committed = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("emitted")
            .join(file);
        if env::var("EMITTED").is_ok_and(|mode| mode == "overwrite") {
            fs::write(&committed, &source).unwrap();
        }
        assert!(
            source == fs::read_to_string(committed).unwrap(),
            "{file} is now:\n{source}"
        );
    }
}

#[test]
fn every_creusot_function_has_a_contract_that_pearlite_parses() {
    let directory = scratch();
    let mut emit = std::process::Command::new(RUNNER);
    assert!(
        emit.arg("--emit")
            .arg(&directory)
            .status()
            .unwrap()
            .success()
    );
    let file = syn::parse_file(&fs::read_to_string(directory.join("creusot.rs")).unwrap()).unwrap();
    let inside = |item| match item {
        Item::Mod(module) => module.content.unwrap().1,
        _ => panic!("a transcription is a module"),
    };
    let mut contracts = 0;
    for item in file.items.into_iter().flat_map(inside) {
        let Item::Fn(function) = item else { continue };
        if function
            .attrs
            .iter()
            .any(|attr| attr.path().is_ident("test"))
        {
            continue;
        }
        let [contract] = &*function.attrs else {
            panic!("{} has no contract", function.sig.ident)
        };
        let Meta::List(list) = &contract.meta else {
            panic!("a contract has a term")
        };
        assert!(list.path.is_ident("ensures") && list.tokens.to_string().contains("result"));
        let term = list.parse_args::<pearlite_syn::Term>();
        assert!(term.is_ok(), "{}: {term:?}", list.tokens);
        contracts += 1;
    }
    assert!(contracts > 50, "{contracts}");
}
