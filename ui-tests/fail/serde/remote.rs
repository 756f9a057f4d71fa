use elicit_runtime::elicit;

#[elicit]
#[serde(remote = "Original")]
struct Upto {
    end: u8,
}

struct Original {
    end: u8,
}

fn main() {}
