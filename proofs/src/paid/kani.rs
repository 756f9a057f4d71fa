use super::*;

#[kani::proof]
fn only_the_whole_price_is_paid() {
    let (price, cents): (u32, u32) = (kani::any(), kani::any());
    assert_eq!(pay(price, cents).is_some(), cents >= price);
}
