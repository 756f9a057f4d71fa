use elicit_runtime::elicit;

#[elicit]
enum Plan {
    Free,
    Custom(u8),
}

fn offer<T: elicit_runtime::Select>() {}

fn ask() {
    offer::<Plan>();
}

fn main() {}
