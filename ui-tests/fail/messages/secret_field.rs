use elicit_runtime::elicit;

#[elicit]
struct Login {
    user: String,
    #[elicit(secret)]
    password: String,
}

fn stored() -> std::sync::Arc<Login> {
    unimplemented!()
}

#[elicit(tool, confirm = "Sign in as {login.user} with {login.password}?")]
fn sent(login: Login) {}

#[elicit(tool, confirm = "Use {login.password:?}?")]
fn loaded(#[elicit(load = stored())] login: &Login) {}

fn main() {}
