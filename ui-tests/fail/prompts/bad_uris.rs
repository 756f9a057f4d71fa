use elicit_runtime::elicit;

#[elicit(resource = "logs/all")]
fn without_scheme() {}

#[elicit(resource = "project://my log")]
fn with_a_space() {}

#[elicit(resource = "project://{name")]
fn unclosed(_name: String) {}

#[elicit(resource = "project://{name*}")]
fn exploded(_name: String) {}

#[elicit(resource = "project://{name}{part}")]
fn adjacent(_name: String, _part: String) {}

fn main() {}
