fn open(_: elicit_runtime::call::continuation::Codec) {}

fn main() {}
