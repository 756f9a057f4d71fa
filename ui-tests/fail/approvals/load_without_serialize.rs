use elicit_runtime::elicit;

struct Mails;

#[elicit(tool, confirm = "Archive?")]
fn archive(#[elicit(load = Mails)] _mails: &Mails) {}

fn main() {}
