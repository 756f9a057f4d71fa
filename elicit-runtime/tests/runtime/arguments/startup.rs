//! The names that a server refuses to start with, since a client would drop every tool for them.

use elicit_runtime::{Plugin, Server, elicit};

mod first {
    #[elicit_runtime::elicit(tool)]
    fn deploy() {}
}

mod second {
    #[elicit_runtime::elicit(tool, name = "deploy")]
    fn release() {}
}

struct Notes;

#[elicit(plugin = "notes")]
impl Notes {
    pub fn count(&self) -> u8 {
        0
    }
}

fn problem(server: Server) -> String {
    server.build().unwrap_err().to_string()
}

#[test]
fn two_tools_with_one_name_are_both_named() {
    let problem = problem(Server::new("names").module(module_path!()));
    for words in ["`deploy`", "first::deploy", "second::release"] {
        assert!(problem.contains(words), "{problem}");
    }
}

#[test]
fn a_name_chosen_at_run_time_is_checked() {
    let named = |name: &str| Server::new("names").plugin(Notes.named(name));
    // With `__count`, these make 64 characters and 65.
    named(&"n".repeat(57)).build().unwrap();
    for name in [&"n".repeat(58), "my notes", "notes.v2", "zoë"] {
        let problem = problem(named(name));
        assert!(problem.contains(&format!("{name}__count")), "{problem}");
    }
}

#[test]
fn a_module_without_tools_mentions_linking() {
    let problem = problem(Server::new("names").module("x"));
    assert!(problem.contains("use x as _;"), "{problem}");
}
