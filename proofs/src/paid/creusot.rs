use creusot_std::prelude::*;

#[ensures(match result { Some(change) => change@ + price@ == cents@, None => cents@ < price@ })]
pub fn change(price: u32, cents: u32) -> Option<u32> {
    if cents < price { None } else { Some(cents - price) }
}
