use elicit_runtime::Elicit;

#[derive(Elicit)]
union Bits {
    whole: u32,
}

fn main() {}
