// tuple: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Quota
#[kani::proof]
fn proof_quota_constraint_replicas_b8674bb2() {
    let harness = <elicit_proofs::specimens::Quota as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_quota_constraint_bytes_b59c9b02() {
    let harness = <elicit_proofs::specimens::Quota as elicit_runtime::__private::Proven>::HARNESSES[1];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_quota_constraint_port_d26f9c7b() {
    let harness = <elicit_proofs::specimens::Quota as elicit_runtime::__private::Proven>::HARNESSES[2];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// elicit_proofs::specimens::Cents
#[kani::proof]
fn proof_cents_constraint_129c6dd8() {
    let harness = <elicit_proofs::specimens::Cents as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_cents_lossless_a6d7b305() {
    let harness = <elicit_proofs::specimens::Cents as elicit_runtime::__private::Proven>::HARNESSES[1];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// elicit_proofs::specimens::Offset
#[kani::proof]
fn proof_offset_constraint_801bfe8e() {
    let harness = <elicit_proofs::specimens::Offset as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_offset_lossless_f2d8bd66() {
    let harness = <elicit_proofs::specimens::Offset as elicit_runtime::__private::Proven>::HARNESSES[1];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// elicit_proofs::specimens::Ratio
#[kani::proof]
fn proof_ratio_constraint_554576c8() {
    let harness = <elicit_proofs::specimens::Ratio as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_ratio_lossless_2bc1c8ea() {
    let harness = <elicit_proofs::specimens::Ratio as elicit_runtime::__private::Proven>::HARNESSES[1];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// elicit_proofs::specimens::Serial
#[kani::proof]
fn proof_serial_lossless_1c410781() {
    let harness = <elicit_proofs::specimens::Serial as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// elicit_proofs::specimens::Shutdown
#[kani::proof]
fn proof_shutdown_label_count_876cf899() {
    let harness = <elicit_proofs::specimens::Shutdown as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_shutdown_lossless_5d008ea7() {
    let harness = <elicit_proofs::specimens::Shutdown as elicit_runtime::__private::Proven>::HARNESSES[1];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// std::net::Shutdown: trusted (the original of a mirror)

// elicit_proofs::specimens::Contact: nothing of its own for Kani

// std::num::NonZero<i8>
#[kani::proof]
fn proof_nonzero_limits_d5bc6d38() {
    let harness = <std::num::NonZero<i8> as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// u8
#[kani::proof]
fn proof_u8_limits_67ac4cd5() {
    let harness = <u8 as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// Option: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Port
#[kani::proof]
fn proof_port_constraint_161bf219() {
    let harness = <elicit_proofs::specimens::Port as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_port_lossless_1d70b45d() {
    let harness = <elicit_proofs::specimens::Port as elicit_runtime::__private::Proven>::HARNESSES[1];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// Vec: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Tier
#[kani::proof]
fn proof_tier_label_count_b58ffbe9() {
    let harness = <elicit_proofs::specimens::Tier as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// u64
#[kani::proof]
fn proof_u64_limits_3079c5cb() {
    let harness = <u64 as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// i128
#[kani::proof]
fn proof_i128_limits_7bb1f938() {
    let harness = <i128 as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// f64: nothing of its own for Kani

// String: trusted (its own serde impls, and a hand-written shape)

// u16
#[kani::proof]
fn proof_u16_limits_0a971fc2() {
    let harness = <u16 as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// elicit_proofs::specimens::Paid
#[kani::proof]
fn proof_paid_zero_sized_0b9a3966() {
    let harness = <elicit_proofs::specimens::Paid as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
pub mod proof_paid_own_proof_698eabc5 {
use super::*;

#[kani::proof]
fn only_the_whole_price_is_paid() {
    let (price, cents): (u32, u32) = (kani::any(), kani::any());
    assert_eq!(pay(price, cents).is_some(), cents >= price);
}
}

// elicit_proofs::specimens::Shipped
#[kani::proof]
fn proof_shipped_zero_sized_1b79d834() {
    let harness = <elicit_proofs::specimens::Shipped as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

// elicit_runtime::__private::Flow
#[kani::proof]
fn proof_flow_lifetime_6759f15c() {
    let harness = <elicit_runtime::__private::Flow as elicit_runtime::__private::Proven>::HARNESSES[0];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_flow_lapse_1b010935() {
    let harness = <elicit_runtime::__private::Flow as elicit_runtime::__private::Proven>::HARNESSES[1];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_flow_binding_a95808c4() {
    let harness = <elicit_runtime::__private::Flow as elicit_runtime::__private::Proven>::HARNESSES[2];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_flow_approved_only_dafc7faa() {
    let harness = <elicit_runtime::__private::Flow as elicit_runtime::__private::Proven>::HARNESSES[3];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}
#[kani::proof]
fn proof_flow_refusal_order_22f7d657() {
    let harness = <elicit_runtime::__private::Flow as elicit_runtime::__private::Proven>::HARNESSES[4];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
    kani::cover!(run.covers(0));
    kani::cover!(run.covers(1));
    kani::cover!(run.covers(2));
    kani::cover!(run.covers(3));
}

