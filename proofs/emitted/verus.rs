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
}
pub mod proof_quota_constraint_port_d26f9c7b {
    use vstd::prelude::*;
    verus! {
    pub fn admit(value: u16) -> (result: Option<u16>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) <= 9000int && (value as int) >= 1024int, None => !((value as int) <= 9000int && (value as int) >= 1024int) }),
    {
        if value > 9000 { return None; }
        if value < 1024 { return None; }
        Some(value)
    }
    }
}
pub mod proof_quota_default_replicas_131f5253 {
    use vstd::prelude::*;
    verus! {
    pub fn admit(value: u8) -> (result: Option<u8>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= 1int && (value as int) <= 16int, None => !((value as int) >= 1int && (value as int) <= 16int) }),
    {
        if value < 1 { return None; }
        if value > 16 { return None; }
        Some(value)
    }
    pub fn default() -> (result: Option<u8>)
        ensures (match result { Some(_) => true, None => false }),
    {
        admit(2)
    }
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
}
pub mod proof_cents_lossless_a6d7b305 {
    use vstd::prelude::*;
    verus! {
    pub struct Newtype(pub u64);
    pub fn there(value: Newtype) -> (result: u64)
        ensures (result == value.0),
    {
        value.0
    }
    pub fn back(value: u64) -> (result: Newtype)
        ensures (result.0 == value),
    {
        Newtype(value)
    }
    pub fn there_and_back(value: Newtype) -> (result: Newtype)
        ensures (result == value),
    {
        back(there(value))
    }
    pub fn back_and_there(value: u64) -> (result: u64)
        ensures (result == value),
    {
        there(back(value))
    }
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
        if value >= 100000000000000000000 { return None; }
        Some(value)
    }
    }
}
pub mod proof_offset_lossless_f2d8bd66 {
    use vstd::prelude::*;
    verus! {
    pub struct Newtype(pub i128);
    pub fn there(value: Newtype) -> (result: i128)
        ensures (result == value.0),
    {
        value.0
    }
    pub fn back(value: i128) -> (result: Newtype)
        ensures (result.0 == value),
    {
        Newtype(value)
    }
    pub fn there_and_back(value: Newtype) -> (result: Newtype)
        ensures (result == value),
    {
        back(there(value))
    }
    pub fn back_and_there(value: i128) -> (result: i128)
        ensures (result == value),
    {
        there(back(value))
    }
    }
}

// elicit_proofs::specimens::Ratio: nothing of its own for Verus

// elicit_proofs::specimens::Serial
pub mod proof_serial_lossless_1c410781 {
    use vstd::prelude::*;
    verus! {
    pub struct Newtype(pub u64);
    pub fn there(value: Newtype) -> (result: u64)
        ensures (result == value.0),
    {
        value.0
    }
    pub fn back(value: u64) -> (result: Newtype)
        ensures (result.0 == value),
    {
        Newtype(value)
    }
    pub fn there_and_back(value: Newtype) -> (result: Newtype)
        ensures (result == value),
    {
        back(there(value))
    }
    pub fn back_and_there(value: u64) -> (result: u64)
        ensures (result == value),
    {
        there(back(value))
    }
    }
}

// elicit_proofs::specimens::Shutdown
pub mod proof_shutdown_labels_00d09268 {
    use vstd::prelude::*;
    verus! {
    pub enum Choice { V0, V1, V2 }
    pub open spec fn label_of(choice: Choice) -> Seq<char> {
        match choice { Choice::V0 => "Read"@, Choice::V1 => "Write"@, Choice::V2 => "Both"@ }
    }
    pub fn from_label(text: &str) -> (result: Option<Choice>)
        ensures (match result {
            Some(choice) => label_of(choice) == text@,
            None => forall|choice: Choice| #[trigger] label_of(choice) != text@,
        }),
    {
        if text == "Read" { return Some(Choice::V0); }
        if text == "Write" { return Some(Choice::V1); }
        if text == "Both" { return Some(Choice::V2); }
        None
    }
    pub fn label(choice: Choice) -> (result: &'static str)
        ensures result@ == label_of(choice),
    {
        match choice { Choice::V0 => "Read", Choice::V1 => "Write", Choice::V2 => "Both" }
    }
    pub fn round_trip(choice: Choice) -> (result: Option<Choice>)
        ensures result == Some(choice),
    {
        proof {
            reveal_strlit("Read");
            assert("Read"@.len() == 4 && "Read"@[0] == 'R' && "Read"@[1] == 'e' && "Read"@[2] == 'a' && "Read"@[3] == 'd');
            reveal_strlit("Write");
            assert("Write"@.len() == 5 && "Write"@[0] == 'W' && "Write"@[1] == 'r' && "Write"@[2] == 'i' && "Write"@[3] == 't' && "Write"@[4] == 'e');
            reveal_strlit("Both");
            assert("Both"@.len() == 4 && "Both"@[0] == 'B' && "Both"@[1] == 'o' && "Both"@[2] == 't' && "Both"@[3] == 'h');
        }
        from_label(label(choice))
    }
    }
}
pub mod proof_shutdown_unknown_label_dba37108 {
    use vstd::prelude::*;
    verus! {
    pub enum Choice { V0, V1, V2 }
    pub open spec fn label_of(choice: Choice) -> Seq<char> {
        match choice { Choice::V0 => "Read"@, Choice::V1 => "Write"@, Choice::V2 => "Both"@ }
    }
    pub fn from_label(text: &str) -> (result: Option<Choice>)
        ensures (match result {
            Some(choice) => label_of(choice) == text@,
            None => forall|choice: Choice| #[trigger] label_of(choice) != text@,
        }),
    {
        if text == "Read" { return Some(Choice::V0); }
        if text == "Write" { return Some(Choice::V1); }
        if text == "Both" { return Some(Choice::V2); }
        None
    }
    }
}
pub mod proof_shutdown_lossless_5d008ea7 {
    use vstd::prelude::*;
    verus! {
    pub enum Mirror { V0, V1, V2 }
    pub enum Original { V0, V1, V2 }
    pub fn there(value: Mirror) -> (result: Original)
        ensures (match value { Mirror::V0 => result == Original::V0, Mirror::V1 => result == Original::V1, Mirror::V2 => result == Original::V2 }),
    {
        match value { Mirror::V0 => Original::V0, Mirror::V1 => Original::V1, Mirror::V2 => Original::V2 }
    }
    pub fn back(value: Original) -> (result: Mirror)
        ensures (match value { Original::V0 => result == Mirror::V0, Original::V1 => result == Mirror::V1, Original::V2 => result == Mirror::V2 }),
    {
        match value { Original::V0 => Mirror::V0, Original::V1 => Mirror::V1, Original::V2 => Mirror::V2 }
    }
    pub fn there_and_back(value: Mirror) -> (result: Mirror)
        ensures (result == value),
    {
        back(there(value))
    }
    pub fn back_and_there(value: Original) -> (result: Original)
        ensures (result == value),
    {
        there(back(value))
    }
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
        if value > 127 { return None; }
        if value == 0 { return None; }
        Some(value as i8)
    }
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
}

// Option: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Port
pub mod proof_port_constraint_161bf219 {
    use vstd::prelude::*;
    verus! {
    pub fn admit(value: u16) -> (result: Option<u16>)
        ensures (match result { Some(kept) => (kept as int) == (value as int) && (value as int) >= 1024int, None => !((value as int) >= 1024int) }),
    {
        if value < 1024 { return None; }
        Some(value)
    }
    }
}
pub mod proof_port_lossless_1d70b45d {
    use vstd::prelude::*;
    verus! {
    pub struct Newtype(pub u16);
    pub fn there(value: Newtype) -> (result: u16)
        ensures (result == value.0),
    {
        value.0
    }
    pub fn back(value: u16) -> (result: Newtype)
        ensures (result.0 == value),
    {
        Newtype(value)
    }
    pub fn there_and_back(value: Newtype) -> (result: Newtype)
        ensures (result == value),
    {
        back(there(value))
    }
    pub fn back_and_there(value: u16) -> (result: u16)
        ensures (result == value),
    {
        there(back(value))
    }
    }
}

// Vec: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Tier
pub mod proof_tier_labels_1654e1eb {
    use vstd::prelude::*;
    verus! {
    pub enum Choice { V0, V1, V2 }
    pub open spec fn label_of(choice: Choice) -> Seq<char> {
        match choice { Choice::V0 => "free"@, Choice::V1 => "Pro, $25"@, Choice::V2 => "Café"@ }
    }
    pub fn from_label(text: &str) -> (result: Option<Choice>)
        ensures (match result {
            Some(choice) => label_of(choice) == text@,
            None => forall|choice: Choice| #[trigger] label_of(choice) != text@,
        }),
    {
        if text == "free" { return Some(Choice::V0); }
        if text == "Pro, $25" { return Some(Choice::V1); }
        if text == "Café" { return Some(Choice::V2); }
        None
    }
    pub fn label(choice: Choice) -> (result: &'static str)
        ensures result@ == label_of(choice),
    {
        match choice { Choice::V0 => "free", Choice::V1 => "Pro, $25", Choice::V2 => "Café" }
    }
    pub fn round_trip(choice: Choice) -> (result: Option<Choice>)
        ensures result == Some(choice),
    {
        proof {
            reveal_strlit("free");
            assert("free"@.len() == 4 && "free"@[0] == 'f' && "free"@[1] == 'r' && "free"@[2] == 'e' && "free"@[3] == 'e');
            reveal_strlit("Pro, $25");
            assert("Pro, $25"@.len() == 8 && "Pro, $25"@[0] == 'P' && "Pro, $25"@[1] == 'r' && "Pro, $25"@[2] == 'o' && "Pro, $25"@[3] == ',' && "Pro, $25"@[4] == ' ' && "Pro, $25"@[5] == '$' && "Pro, $25"@[6] == '2' && "Pro, $25"@[7] == '5');
            reveal_strlit("Café");
            assert("Café"@.len() == 4 && "Café"@[0] == 'C' && "Café"@[1] == 'a' && "Café"@[2] == 'f' && "Café"@[3] == 'é');
        }
        from_label(label(choice))
    }
    }
}
pub mod proof_tier_unknown_label_179fb268 {
    use vstd::prelude::*;
    verus! {
    pub enum Choice { V0, V1, V2 }
    pub open spec fn label_of(choice: Choice) -> Seq<char> {
        match choice { Choice::V0 => "free"@, Choice::V1 => "Pro, $25"@, Choice::V2 => "Café"@ }
    }
    pub fn from_label(text: &str) -> (result: Option<Choice>)
        ensures (match result {
            Some(choice) => label_of(choice) == text@,
            None => forall|choice: Choice| #[trigger] label_of(choice) != text@,
        }),
    {
        if text == "free" { return Some(Choice::V0); }
        if text == "Pro, $25" { return Some(Choice::V1); }
        if text == "Café" { return Some(Choice::V2); }
        None
    }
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
}

// elicit_proofs::specimens::Paid
pub mod proof_paid_zero_sized_0b9a3966 {
    use vstd::prelude::*;
    verus! {
    pub struct Evidence(pub core::marker::PhantomData<()>);
    global layout Evidence is size == 0, align == 1;
    pub fn size() -> (result: usize)
        ensures ((result as int) == 0int),
    {
        core::mem::size_of::<Evidence>()
    }
    }
}

// elicit_proofs::specimens::Shipped
pub mod proof_shipped_zero_sized_1b79d834 {
    use vstd::prelude::*;
    verus! {
    pub struct Evidence(pub core::marker::PhantomData<()>);
    global layout Evidence is size == 0, align == 1;
    pub fn size() -> (result: usize)
        ensures ((result as int) == 0int),
    {
        core::mem::size_of::<Evidence>()
    }
    }
}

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
}

