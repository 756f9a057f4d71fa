use vstd::prelude::*;

verus! {
pub fn change(price: u32, cents: u32) -> (result: Option<u32>)
    ensures (match result { Some(change) => change + price == cents, None => cents < price }),
{
    if cents < price { None } else { Some(cents - price) }
}
}
