use elicit_runtime::elicit;

#[elicit(tool)]
fn checkout(#[elicit(ask, prompt = "Branch of {repo}?")] _branch: String, repo: String) {}

fn main() {}
