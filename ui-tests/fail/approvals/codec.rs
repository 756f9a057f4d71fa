fn open(_: elicit_runtime::continuation::Codec) {}

fn main() {}
