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
}
pub mod proof_quota_constraint_bytes_b59c9b02 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= 4096, None => !(value@ >= 4096) })]
    pub fn admit(value: u64) -> Option<u64> {
        if value < 4096 { return None; }
        Some(value)
    }
}
pub mod proof_quota_constraint_port_d26f9c7b {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ <= 9000 && value@ >= 1024, None => !(value@ <= 9000 && value@ >= 1024) })]
    pub fn admit(value: u16) -> Option<u16> {
        if value > 9000 { return None; }
        if value < 1024 { return None; }
        Some(value)
    }
}
pub mod proof_quota_default_replicas_131f5253 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= 1 && value@ <= 16, None => !(value@ >= 1 && value@ <= 16) })]
    pub fn admit(value: u8) -> Option<u8> {
        if value < 1 { return None; }
        if value > 16 { return None; }
        Some(value)
    }
    #[ensures(match result { Some(_) => true, None => false })]
    pub fn default() -> Option<u8> {
        admit(2)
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
}
pub mod proof_cents_lossless_a6d7b305 {
    use creusot_std::prelude::*;
    pub struct Newtype(pub u64);
    #[ensures(result == value.0)]
    pub fn there(value: Newtype) -> u64 {
        value.0
    }
    #[ensures(result.0 == value)]
    pub fn back(value: u64) -> Newtype {
        Newtype(value)
    }
    #[ensures(result == value)]
    pub fn there_and_back(value: Newtype) -> Newtype {
        back(there(value))
    }
    #[ensures(result == value)]
    pub fn back_and_there(value: u64) -> u64 {
        there(back(value))
    }
}

// elicit_proofs::specimens::Offset
pub mod proof_offset_constraint_801bfe8e {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= -100000000000000000000 && value@ < 100000000000000000000, None => !(value@ >= -100000000000000000000 && value@ < 100000000000000000000) })]
    pub fn admit(value: i128) -> Option<i128> {
        if value < -100000000000000000000 { return None; }
        if value >= 100000000000000000000 { return None; }
        Some(value)
    }
}
pub mod proof_offset_lossless_f2d8bd66 {
    use creusot_std::prelude::*;
    pub struct Newtype(pub i128);
    #[ensures(result == value.0)]
    pub fn there(value: Newtype) -> i128 {
        value.0
    }
    #[ensures(result.0 == value)]
    pub fn back(value: i128) -> Newtype {
        Newtype(value)
    }
    #[ensures(result == value)]
    pub fn there_and_back(value: Newtype) -> Newtype {
        back(there(value))
    }
    #[ensures(result == value)]
    pub fn back_and_there(value: i128) -> i128 {
        there(back(value))
    }
}

// elicit_proofs::specimens::Ratio: nothing of its own for Creusot

// elicit_proofs::specimens::Serial
pub mod proof_serial_lossless_1c410781 {
    use creusot_std::prelude::*;
    pub struct Newtype(pub u64);
    #[ensures(result == value.0)]
    pub fn there(value: Newtype) -> u64 {
        value.0
    }
    #[ensures(result.0 == value)]
    pub fn back(value: u64) -> Newtype {
        Newtype(value)
    }
    #[ensures(result == value)]
    pub fn there_and_back(value: Newtype) -> Newtype {
        back(there(value))
    }
    #[ensures(result == value)]
    pub fn back_and_there(value: u64) -> u64 {
        there(back(value))
    }
}

// elicit_proofs::specimens::Shutdown
pub mod proof_shutdown_lossless_5d008ea7 {
    use creusot_std::prelude::*;
    pub enum Mirror { V0, V1, V2 }
    pub enum Original { V0, V1, V2 }
    #[ensures(match value { Mirror::V0 => result == Original::V0, Mirror::V1 => result == Original::V1, Mirror::V2 => result == Original::V2 })]
    pub fn there(value: Mirror) -> Original {
        match value { Mirror::V0 => Original::V0, Mirror::V1 => Original::V1, Mirror::V2 => Original::V2 }
    }
    #[ensures(match value { Original::V0 => result == Mirror::V0, Original::V1 => result == Mirror::V1, Original::V2 => result == Mirror::V2 })]
    pub fn back(value: Original) -> Mirror {
        match value { Original::V0 => Mirror::V0, Original::V1 => Mirror::V1, Original::V2 => Mirror::V2 }
    }
    #[ensures(result == value)]
    pub fn there_and_back(value: Mirror) -> Mirror {
        back(there(value))
    }
    #[ensures(result == value)]
    pub fn back_and_there(value: Original) -> Original {
        there(back(value))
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
        if value > 127 { return None; }
        if value == 0 { return None; }
        Some(value as i8)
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
}

// Option: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Port
pub mod proof_port_constraint_161bf219 {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= 1024, None => !(value@ >= 1024) })]
    pub fn admit(value: u16) -> Option<u16> {
        if value < 1024 { return None; }
        Some(value)
    }
}
pub mod proof_port_lossless_1d70b45d {
    use creusot_std::prelude::*;
    pub struct Newtype(pub u16);
    #[ensures(result == value.0)]
    pub fn there(value: Newtype) -> u16 {
        value.0
    }
    #[ensures(result.0 == value)]
    pub fn back(value: u16) -> Newtype {
        Newtype(value)
    }
    #[ensures(result == value)]
    pub fn there_and_back(value: Newtype) -> Newtype {
        back(there(value))
    }
    #[ensures(result == value)]
    pub fn back_and_there(value: u16) -> u16 {
        there(back(value))
    }
}

// Vec: trusted (its own serde impls, and a hand-written shape)

// elicit_proofs::specimens::Tier: nothing of its own for Creusot

// u64
pub mod proof_u64_limits_3079c5cb {
    use creusot_std::prelude::*;
    #[ensures(match result { Some(kept) => kept@ == value@ && value@ >= u64::MIN@ && value@ <= u64::MAX@, None => !(value@ >= u64::MIN@ && value@ <= u64::MAX@) })]
    pub fn narrow(value: i128) -> Option<u64> {
        if value < 0 { return None; }
        if value > 18446744073709551615 { return None; }
        Some(value as u64)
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
}

// elicit_proofs::specimens::Paid
pub mod proof_paid_zero_sized_0b9a3966 {
    use creusot_std::prelude::*;
    pub struct Evidence(pub core::marker::PhantomData<()>);
    #[ensures(result@ == 0)]
    pub fn size() -> usize {
        core::mem::size_of::<Evidence>()
    }
}

// elicit_proofs::specimens::Shipped
pub mod proof_shipped_zero_sized_1b79d834 {
    use creusot_std::prelude::*;
    pub struct Evidence(pub core::marker::PhantomData<()>);
    #[ensures(result@ == 0)]
    pub fn size() -> usize {
        core::mem::size_of::<Evidence>()
    }
}

// elicit_runtime::__private::Flow
pub mod proof_flow_lifetime_6759f15c {
    use creusot_std::prelude::*;
    const SKEW: u64 = 30;
    #[ensures(result == (exp@ > now@ && now@ + 30 >= iat@))]
    pub fn is_alive(iat: u64, exp: u64, now: u64) -> bool {
        now < exp && iat <= now.saturating_add(SKEW)
    }
}

