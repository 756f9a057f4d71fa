// tuple: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Quota
pub mod proof_quota_constraint_replicas_b8674bb2 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= 1 && value@ <= 16, None => !(value@ >= 1 && value@ <= 16) })]
    pub fn admit(value: u8) -> Option<u8> {
        if value < 1 { return None; }
        if value > 16 { return None; }
        Some(value)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(admit(0).is_none());
        assert!(admit(1).is_some());
        assert!(admit(16).is_some());
        assert!(admit(17).is_none());
        assert!(admit(255).is_none());
    }
}
pub mod proof_quota_constraint_bytes_b59c9b02 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= 4096, None => !(value@ >= 4096) })]
    pub fn admit(value: u64) -> Option<u64> {
        if value < 4096 { return None; }
        Some(value)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(admit(0).is_none());
        assert!(admit(4095).is_none());
        assert!(admit(4096).is_some());
        assert!(admit(18446744073709551615).is_some());
    }
}
pub mod proof_quota_constraint_port_d26f9c7b {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ <= 9000 && value@ >= 1024 && value@ <= 65535, None => !(value@ <= 9000 && value@ >= 1024 && value@ <= 65535) })]
    pub fn admit(value: u16) -> Option<u16> {
        if value < 1024 { return None; }
        if value > 9000 { return None; }
        Some(value)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(admit(0).is_none());
        assert!(admit(1023).is_none());
        assert!(admit(1024).is_some());
        assert!(admit(9000).is_some());
        assert!(admit(9001).is_none());
        assert!(admit(65535).is_none());
    }
}
pub mod proof_quota_default_replicas_131f5253 {
    use creusot_std::prelude::*;
    #[ensures(result@ >= 1 && result@ <= 16)]
    pub fn default() -> u8 {
        2
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(default() == 2);
    }
}

// elicit_proofs::specimens::Cents
pub mod proof_cents_constraint_129c6dd8 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= 1 && value@ <= 9007199254740993, None => !(value@ >= 1 && value@ <= 9007199254740993) })]
    pub fn admit(value: u64) -> Option<u64> {
        if value < 1 { return None; }
        if value > 9007199254740993 { return None; }
        Some(value)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(admit(0).is_none());
        assert!(admit(1).is_some());
        assert!(admit(9007199254740993).is_some());
        assert!(admit(9007199254740994).is_none());
        assert!(admit(18446744073709551615).is_none());
    }
}

// elicit_proofs::specimens::Offset
pub mod proof_offset_constraint_801bfe8e {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= -100000000000000000000 && value@ < 100000000000000000000, None => !(value@ >= -100000000000000000000 && value@ < 100000000000000000000) })]
    pub fn admit(value: i128) -> Option<i128> {
        if value < -100000000000000000000 { return None; }
        if value > 99999999999999999999 { return None; }
        Some(value)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(admit(-170141183460469231731687303715884105728).is_none());
        assert!(admit(-100000000000000000001).is_none());
        assert!(admit(-100000000000000000000).is_some());
        assert!(admit(99999999999999999999).is_some());
        assert!(admit(100000000000000000000).is_none());
        assert!(admit(170141183460469231731687303715884105727).is_none());
    }
}

// elicit_proofs::specimens::Ratio: nothing of its own for Creusot

// elicit_proofs::specimens::Serial: nothing of its own for Creusot

// elicit_proofs::specimens::Shutdown
pub mod proof_shutdown_label_count_876cf899 {
    use creusot_std::prelude::*;
    #[ensures(result@.len() == 3)]
    pub fn labels() -> Vec<usize> {
        let mut all = Vec::new();
        all.push(0);
        all.push(1);
        all.push(2);
        all
    }
    #[ensures(result@.len() == 3)]
    pub fn options() -> Vec<usize> {
        let mut all = Vec::new();
        all.push(0);
        all.push(1);
        all.push(2);
        all
    }
    #[ensures(result == true)]
    pub fn label_count() -> bool {
        labels().len() == options().len()
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(labels().len() == 3 && options().len() == 3);
    }
}

// std::net::Shutdown: trusted (the original of a mirror)

// elicit_proofs::specimens::Contact: nothing of its own for Creusot

// std::num::NonZero<i8>
pub mod proof_nonzero_limits_d5bc6d38 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= i8::MIN@ && value@ <= i8::MAX@ && value@ != 0, None => !(value@ >= i8::MIN@ && value@ <= i8::MAX@ && value@ != 0) })]
    pub fn narrow(value: i128) -> Option<i8> {
        if value < -128 { return None; }
        if value == 0 { return None; }
        if value > 127 { return None; }
        Some(value as i8)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(narrow(-170141183460469231731687303715884105728).is_none());
        assert!(narrow(-129).is_none());
        assert!(narrow(-128).is_some());
        assert!(narrow(-1).is_some());
        assert!(narrow(0).is_none());
        assert!(narrow(1).is_some());
        assert!(narrow(127).is_some());
        assert!(narrow(128).is_none());
        assert!(narrow(170141183460469231731687303715884105727).is_none());
    }
}

// u8
pub mod proof_u8_limits_67ac4cd5 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= u8::MIN@ && value@ <= u8::MAX@, None => !(value@ >= u8::MIN@ && value@ <= u8::MAX@) })]
    pub fn narrow(value: i128) -> Option<u8> {
        if value < 0 { return None; }
        if value > 255 { return None; }
        Some(value as u8)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(narrow(-170141183460469231731687303715884105728).is_none());
        assert!(narrow(-1).is_none());
        assert!(narrow(0).is_some());
        assert!(narrow(255).is_some());
        assert!(narrow(256).is_none());
        assert!(narrow(170141183460469231731687303715884105727).is_none());
    }
}

// Option: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Port
pub mod proof_port_constraint_161bf219 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= 1024 && value@ <= 65535, None => !(value@ >= 1024 && value@ <= 65535) })]
    pub fn admit(value: u16) -> Option<u16> {
        if value < 1024 { return None; }
        Some(value)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(admit(0).is_none());
        assert!(admit(1023).is_none());
        assert!(admit(1024).is_some());
        assert!(admit(65535).is_some());
    }
}

// Vec: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Tier
pub mod proof_tier_label_count_b58ffbe9 {
    use creusot_std::prelude::*;
    #[ensures(result@.len() == 3)]
    pub fn labels() -> Vec<usize> {
        let mut all = Vec::new();
        all.push(0);
        all.push(1);
        all.push(2);
        all
    }
    #[ensures(result@.len() == 3)]
    pub fn options() -> Vec<usize> {
        let mut all = Vec::new();
        all.push(0);
        all.push(1);
        all.push(2);
        all
    }
    #[ensures(result == true)]
    pub fn label_count() -> bool {
        labels().len() == options().len()
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(labels().len() == 3 && options().len() == 3);
    }
}

// u64
pub mod proof_u64_limits_3079c5cb {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= u64::MIN@ && value@ <= u64::MAX@, None => !(value@ >= u64::MIN@ && value@ <= u64::MAX@) })]
    pub fn narrow(value: i128) -> Option<u64> {
        if value < 0 { return None; }
        if value > 18446744073709551615 { return None; }
        Some(value as u64)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(narrow(-170141183460469231731687303715884105728).is_none());
        assert!(narrow(-1).is_none());
        assert!(narrow(0).is_some());
        assert!(narrow(18446744073709551615).is_some());
        assert!(narrow(18446744073709551616).is_none());
        assert!(narrow(170141183460469231731687303715884105727).is_none());
    }
}

// i128: nothing of its own for Creusot

// f64: nothing of its own for Creusot

// String: trusted (its own serde impls, and a hand-written shape)

// u16
pub mod proof_u16_limits_0a971fc2 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= u16::MIN@ && value@ <= u16::MAX@, None => !(value@ >= u16::MIN@ && value@ <= u16::MAX@) })]
    pub fn narrow(value: i128) -> Option<u16> {
        if value < 0 { return None; }
        if value > 65535 { return None; }
        Some(value as u16)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(narrow(-170141183460469231731687303715884105728).is_none());
        assert!(narrow(-1).is_none());
        assert!(narrow(0).is_some());
        assert!(narrow(65535).is_some());
        assert!(narrow(65536).is_none());
        assert!(narrow(170141183460469231731687303715884105727).is_none());
    }
}

// elicit_proofs::specimens::Paid
pub mod proof_paid_own_proof_698eabc5 {
use creusot_std::prelude::*;

#[ensures(match result { Some(change) => change@ + price@ == cents@, None => cents@ < price@ })]
pub fn change(price: u32, cents: u32) -> Option<u32> {
    if cents < price { None } else { Some(cents - price) }
}
}

// elicit_proofs::specimens::Shipped: nothing of its own for Creusot

// elicit_runtime::__private::Flow
pub mod proof_flow_lifetime_6759f15c {
    use creusot_std::prelude::*;
    const SKEW: u64 = 30;
    #[ensures(result == (exp@ > now@ && now@ + 30 >= iat@))]
    pub fn is_alive(iat: u64, exp: u64, now: u64) -> bool {
        now < exp && iat <= now.saturating_add(SKEW)
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(!is_alive(100, 220, 69));
        assert!(is_alive(100, 220, 70));
        assert!(is_alive(100, 220, 219));
        assert!(!is_alive(100, 220, 220));
        assert!(!is_alive(100, 220, 18446744073709551615));
    }
}

