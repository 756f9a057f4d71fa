use elicit_runtime::elicit;

#[elicit(tool)]
fn show(#[elicit(load = id.len())] _length: usize, id: String) {
    drop(id);
}

fn main() {}
