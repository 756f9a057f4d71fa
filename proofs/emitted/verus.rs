// tuple: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Quota
pub mod proof_quota_constraint_replicas_b8674bb2 {
    use vstd::prelude::*;
    verus! {
    pub fn admit(value: u8) -> (result: Option<u8>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= 1int && (value as int) <= 16int, None => !((value as int) >= 1int && (value as int) <= 16int) }),
    {
        if value < 1 { return None; }
        if value > 16 { return None; }
        Some(value)
    }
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
    use vstd::prelude::*;
    verus! {
    pub fn admit(value: u64) -> (result: Option<u64>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= 4096int, None => !((value as int) >= 4096int) }),
    {
        if value < 4096 { return None; }
        Some(value)
    }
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
    use vstd::prelude::*;
    verus! {
    pub fn admit(value: u16) -> (result: Option<u16>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) <= 9000int && (value as int) >= 1024int && (value as int) <= 65535int, None => !((value as int) <= 9000int && (value as int) >= 1024int && (value as int) <= 65535int) }),
    {
        if value < 1024 { return None; }
        if value > 9000 { return None; }
        Some(value)
    }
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
    use vstd::prelude::*;
    verus! {
    pub fn default() -> (result: u8)
        ensures ((result as int) >= 1int && (result as int) <= 16int),
    {
        2
    }
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert!(default() == 2);
    }
}

// elicit_proofs::specimens::Cents
pub mod proof_cents_constraint_129c6dd8 {
    use vstd::prelude::*;
    verus! {
    pub fn admit(value: u64) -> (result: Option<u64>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= 1int && (value as int) <= 9007199254740993int, None => !((value as int) >= 1int && (value as int) <= 9007199254740993int) }),
    {
        if value < 1 { return None; }
        if value > 9007199254740993 { return None; }
        Some(value)
    }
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
    use vstd::prelude::*;
    verus! {
    pub fn admit(value: i128) -> (result: Option<i128>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= -100000000000000000000int && (value as int) < 100000000000000000000int, None => !((value as int) >= -100000000000000000000int && (value as int) < 100000000000000000000int) }),
    {
        if value < -100000000000000000000 { return None; }
        if value > 99999999999999999999 { return None; }
        Some(value)
    }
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

// elicit_proofs::specimens::Ratio: nothing of its own for Verus

// elicit_proofs::specimens::Serial: nothing of its own for Verus

// elicit_proofs::specimens::Shutdown
pub mod proof_shutdown_labels_00d09268 {
    use vstd::prelude::*;
    verus! {
    pub fn read(text: &str) -> (result: Option<usize>)
        ensures
            text@ == "Read"@ ==> result == Some(0usize),
            text@ == "Write"@ ==> result == Some(1usize),
            text@ == "Both"@ ==> result == Some(2usize),
    {
        proof {
            reveal_strlit("Read");
            assert("Read"@.len() == 4 && "Read"@[0] == 'R' && "Read"@[1] == 'e' && "Read"@[2] == 'a' && "Read"@[3] == 'd');
            reveal_strlit("Write");
            assert("Write"@.len() == 5 && "Write"@[0] == 'W' && "Write"@[1] == 'r' && "Write"@[2] == 'i' && "Write"@[3] == 't' && "Write"@[4] == 'e');
            reveal_strlit("Both");
            assert("Both"@.len() == 4 && "Both"@[0] == 'B' && "Both"@[1] == 'o' && "Both"@[2] == 't' && "Both"@[3] == 'h');
        }
        if text == "Read" { return Some(0); }
        if text == "Write" { return Some(1); }
        if text == "Both" { return Some(2); }
        None
    }
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert_eq!(read("Read"), Some(0));
        assert_eq!(read("Write"), Some(1));
        assert_eq!(read("Both"), Some(2));
    }
}

// std::net::Shutdown: trusted (the original of a mirror)

// elicit_proofs::specimens::Contact: nothing of its own for Verus

// std::num::NonZero<i8>
pub mod proof_nonzero_limits_d5bc6d38 {
    use vstd::prelude::*;
    verus! {
    pub fn narrow(value: i128) -> (result: Option<i8>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= (i8::MIN as int) && (value as int) <= (i8::MAX as int) && (value as int) != 0int, None => !((value as int) >= (i8::MIN as int) && (value as int) <= (i8::MAX as int) && (value as int) != 0int) }),
    {
        if value < -128 { return None; }
        if value == 0 { return None; }
        if value > 127 { return None; }
        Some(value as i8)
    }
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
    use vstd::prelude::*;
    verus! {
    pub fn narrow(value: i128) -> (result: Option<u8>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= (u8::MIN as int) && (value as int) <= (u8::MAX as int), None => !((value as int) >= (u8::MIN as int) && (value as int) <= (u8::MAX as int)) }),
    {
        if value < 0 { return None; }
        if value > 255 { return None; }
        Some(value as u8)
    }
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
    use vstd::prelude::*;
    verus! {
    pub fn admit(value: u16) -> (result: Option<u16>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= 1024int && (value as int) <= 65535int, None => !((value as int) >= 1024int && (value as int) <= 65535int) }),
    {
        if value < 1024 { return None; }
        Some(value)
    }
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
pub mod proof_tier_labels_1654e1eb {
    use vstd::prelude::*;
    verus! {
    pub fn read(text: &str) -> (result: Option<usize>)
        ensures
            text@ == "free"@ ==> result == Some(0usize),
            text@ == "gratis"@ ==> result == Some(0usize),
            text@ == "pro"@ ==> result == Some(1usize),
            text@ == "Pro, $25"@ ==> result == Some(1usize),
            text@ == "small_business"@ ==> result == Some(2usize),
            text@ == "Café"@ ==> result == Some(2usize),
    {
        proof {
            reveal_strlit("free");
            assert("free"@.len() == 4 && "free"@[0] == 'f' && "free"@[1] == 'r' && "free"@[2] == 'e' && "free"@[3] == 'e');
            reveal_strlit("gratis");
            assert("gratis"@.len() == 6 && "gratis"@[0] == 'g' && "gratis"@[1] == 'r' && "gratis"@[2] == 'a' && "gratis"@[3] == 't' && "gratis"@[4] == 'i' && "gratis"@[5] == 's');
            reveal_strlit("pro");
            assert("pro"@.len() == 3 && "pro"@[0] == 'p' && "pro"@[1] == 'r' && "pro"@[2] == 'o');
            reveal_strlit("Pro, $25");
            assert("Pro, $25"@.len() == 8 && "Pro, $25"@[0] == 'P' && "Pro, $25"@[1] == 'r' && "Pro, $25"@[2] == 'o' && "Pro, $25"@[3] == ',' && "Pro, $25"@[4] == ' ' && "Pro, $25"@[5] == '$' && "Pro, $25"@[6] == '2' && "Pro, $25"@[7] == '5');
            reveal_strlit("small_business");
            assert("small_business"@.len() == 14 && "small_business"@[0] == 's' && "small_business"@[1] == 'm' && "small_business"@[2] == 'a' && "small_business"@[3] == 'l' && "small_business"@[4] == 'l' && "small_business"@[5] == '_' && "small_business"@[6] == 'b' && "small_business"@[7] == 'u' && "small_business"@[8] == 's' && "small_business"@[9] == 'i' && "small_business"@[10] == 'n' && "small_business"@[11] == 'e' && "small_business"@[12] == 's' && "small_business"@[13] == 's');
            reveal_strlit("Café");
            assert("Café"@.len() == 4 && "Café"@[0] == 'C' && "Café"@[1] == 'a' && "Café"@[2] == 'f' && "Café"@[3] == 'é');
        }
        if text == "free" { return Some(0); }
        if text == "gratis" { return Some(0); }
        if text == "pro" { return Some(1); }
        if text == "Pro, $25" { return Some(1); }
        if text == "small_business" { return Some(2); }
        if text == "Café" { return Some(2); }
        None
    }
    }
    #[test]
    fn answers_as_the_real_code_did() {
        assert_eq!(read("free"), Some(0));
        assert_eq!(read("gratis"), Some(0));
        assert_eq!(read("pro"), Some(1));
        assert_eq!(read("Pro, $25"), Some(1));
        assert_eq!(read("small_business"), Some(2));
        assert_eq!(read("Café"), Some(2));
    }
}

// u64
pub mod proof_u64_limits_3079c5cb {
    use vstd::prelude::*;
    verus! {
    pub fn narrow(value: i128) -> (result: Option<u64>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= (u64::MIN as int) && (value as int) <= (u64::MAX as int), None => !((value as int) >= (u64::MIN as int) && (value as int) <= (u64::MAX as int)) }),
    {
        if value < 0 { return None; }
        if value > 18446744073709551615 { return None; }
        Some(value as u64)
    }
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

// i128: nothing of its own for Verus

// f64: nothing of its own for Verus

// String: trusted (its own serde impls, and a hand-written shape)

// u16
pub mod proof_u16_limits_0a971fc2 {
    use vstd::prelude::*;
    verus! {
    pub fn narrow(value: i128) -> (result: Option<u16>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= (u16::MIN as int) && (value as int) <= (u16::MAX as int), None => !((value as int) >= (u16::MIN as int) && (value as int) <= (u16::MAX as int)) }),
    {
        if value < 0 { return None; }
        if value > 65535 { return None; }
        Some(value as u16)
    }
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
use vstd::prelude::*;

verus! {
pub fn change(price: u32, cents: u32) -> (result: Option<u32>)
    ensures (match result { Some(change) => change + price == cents, None => cents < price }),
{
    if cents < price { None } else { Some(cents - price) }
}
}
}

// elicit_proofs::specimens::Shipped: nothing of its own for Verus

// elicit_runtime::__private::Flow
pub mod proof_flow_lifetime_6759f15c {
    use vstd::prelude::*;
    verus! {
    const SKEW: u64 = 30;
    pub fn is_alive(iat: u64, exp: u64, now: u64) -> (result: bool)
        ensures (result == ((exp as int) > (now as int) && (now as int) + 30int >= (iat as int))),
    {
        now < exp && iat <= now.saturating_add(SKEW)
    }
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

