use elicit_runtime::elicit;

#[elicit]
#[schemars(range(max = 100))]
struct Percent(u8);

fn main() {}
