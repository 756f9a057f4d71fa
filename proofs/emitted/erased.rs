//! Compiles the Verus and Creusot sources with their contracts erased. This is not verification.

pub mod verus {
    include!("verus.rs");
}

pub mod creusot {
    include!("creusot.rs");
}

/// The tests of `elicit-proofs` hold `Port` itself to the same values.
#[test]
fn a_transcription_admits_the_ports_that_the_generated_code_does() {
    for port in 0..=u16::MAX {
        let real = (port >= 1024).then_some(port);
        assert_eq!(verus::proof_port_constraint_161bf219::admit(port), real);
        assert_eq!(creusot::proof_port_constraint_161bf219::admit(port), real);
    }
}
