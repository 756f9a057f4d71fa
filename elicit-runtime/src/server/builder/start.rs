//! Turns a server's settings into its tools, or into every problem that they have.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use super::{APPROVAL_LIFETIME, Server};
use crate::call::clock::Clock;
use crate::call::continuation::{Key, KeyRing};
use crate::call::handle::Store;
use crate::call::round::Host;
use crate::call::tool::{self, Tool, Toolset};
use crate::error::Error;
use crate::server::catalog::{Served, Tools, lazy};
use crate::spec;

impl Server {
    /// Checks the server and gives its tools, to call in process or to serve on any rmcp transport.
    ///
    /// # Errors
    ///
    /// Every start-up problem: a duplicate name, a missing context, a short key and so on.
    pub fn build(self) -> Result<Tools, Error> {
        self.start(Vec::new())
    }

    /// The problem of serving beyond one process without having chosen a key.
    pub(crate) fn unkeyed(&self) -> Option<String> {
        let advice = "no key signs the continuations: call `.key(bytes)` with a secret that all \
            replicas share, or `.random_key()` if there is only one process";
        self.keys.is_empty().then(|| advice.to_owned())
    }

    /// Builds the tools, unless there are `problems` already or more are found.
    pub(crate) fn start(mut self, mut problems: Vec<String>) -> Result<Tools, Error> {
        let tools = self.gather(&mut problems);
        let filter = self.protocol.filter.clone();
        spec::provide_index(&mut self.context, tools.values(), move |caller, tool| {
            filter.as_ref().is_none_or(|allow| allow(caller, tool))
        });
        for tool in tools.values() {
            problems.extend(tool.problems());
            let missing = tool
                .context
                .iter()
                .filter(|(id, _)| !self.context.contains_key(id));
            problems.extend(missing.map(|(_, name)| {
                format!("tool `{}` takes the context `{name}`: supply exactly that type, with `.context(…)` or `.context_from(…)`", tool.name())
            }));
        }
        problems.extend(lazy::problems(&tools));
        for name in &self.waived {
            if tools.get(name).is_none_or(|tool| tool.guard.is_none()) {
                problems.push(format!(
                    "`waive({name:?})` names no tool that has an approval"
                ));
            }
        }
        if !(Duration::from_secs(1)..=APPROVAL_LIFETIME).contains(&self.approval_lifetime) {
            problems.push(format!(
                "the approval lifetime is {:?}, and must be from 1s to {APPROVAL_LIFETIME:?}",
                self.approval_lifetime
            ));
        }
        #[cfg(feature = "code")]
        let recorder = crate::code::recovery::Recorder::among(tools.values(), &mut problems);
        let mut keys = self
            .keys
            .into_iter()
            .filter_map(|key| key.map_err(|problem| problems.push(problem)).ok());
        let first = keys
            .next()
            .map_or_else(Key::random, Ok)
            .map_err(Error::new)?;
        let keys = KeyRing {
            first,
            others: keys.collect(),
        };
        Error::check(problems)?;

        let clock = Arc::<Clock>::default();
        let host = Host {
            #[cfg(feature = "code")]
            recorder,
            name: self.name,
            keys,
            handles: Store::new(Arc::clone(&clock), &self.limits),
            clock,
            limits: self.limits,
            approval_lifetime: self.approval_lifetime,
            style: self.style,
            context: self.context,
            gate: self.gate,
            listener: self.listener,
            waived: self.waived.into_iter().collect(),
        };
        Ok(Tools::new(
            Arc::new(host),
            self.protocol,
            tools.into_values().map(Served::new).collect(),
        ))
    }

    /// The tools of all modules and plugins, by name.
    fn gather(&mut self, problems: &mut Vec<String>) -> BTreeMap<String, Tool> {
        let own = self
            .modules
            .iter()
            .fold(Toolset::group(""), Toolset::module);
        let all = self
            .plugins
            .drain(..)
            .fold(Toolset::group("").with(own), Toolset::with);
        for module in all.modules() {
            if tool::declared_in(module).next().is_none() {
                let library = module.split("::").next().unwrap_or_default();
                problems.push(format!(
                    "`module({module:?})` found no tool. Check the path: `module_path!()` \
                     names the module that it is written in. If the tools are in a library \
                     that nothing else names, write `use {library} as _;` so that it is linked"
                ));
            }
        }

        let mut tools = BTreeMap::new();
        for tool in all.into_tools() {
            match tools.entry(tool.name().to_owned()) {
                Entry::Vacant(entry) => _ = entry.insert(tool),
                Entry::Occupied(entry) => problems.push(format!(
                    "two tools are named `{}`: {} and {}. Rename one with `name = \"…\"`, or its plugin with `.named(…)`",
                    entry.key(),
                    entry.get().origin,
                    tool.origin,
                )),
            }
        }
        tools
    }
}
