use elicit_runtime::elicit;

#[elicit(factory, type_map(char => u32))]
trait Alphabet {
    fn letters() -> std::collections::BTreeSet<char>;
}

fn main() {}
