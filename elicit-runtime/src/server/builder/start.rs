//! Turns a server's settings into its tools, or into every problem that they have.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use super::Server;
use crate::call::continuation::{Key, KeyRing};
use crate::call::hook::StartHook;
use crate::call::runtime::Runtime;
use crate::call::settings::APPROVAL_LIFETIME;
use crate::call::tool::{self, Tool, ToolKind, Toolset};
use crate::error::{Diagnostics, Error};
use crate::server::catalog::content::Content;
use crate::server::catalog::{Served, Tools, lazy};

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

    /// Builds the tools, unless there are `errors` already or more are found.
    pub(crate) fn start(mut self, errors: Vec<String>) -> Result<Tools, Error> {
        let mut diagnostics = Diagnostics {
            errors,
            ..Diagnostics::default()
        };
        #[cfg(feature = "http")]
        diagnostics
            .errors
            .append(&mut self.protocol.http.access.problems);
        let by_name = self.gather(&mut diagnostics.errors);
        diagnostics.errors.extend(lazy::problems(&by_name));
        let mut tools: Vec<Tool> = by_name.into_values().collect();
        for StartHook(hook) in inventory::iter::<StartHook>() {
            hook(&tools, &mut self.settings, &mut diagnostics);
        }
        for tool in &tools {
            tool.audit(&self.settings, &mut diagnostics);
            (diagnostics.errors).extend(self.protocol.carriers.problem(tool));
        }
        self.check_approvals(&tools, &mut diagnostics.errors);
        if self
            .protocol
            .rate
            .is_some_and(|(calls, per)| calls == 0 || per.is_zero())
        {
            let problem = "`rate_limit` needs at least one call, in a period above zero";
            diagnostics.errors.push(problem.to_owned());
        }
        let mut keys = (self.keys.into_iter())
            .filter_map(|key| key.map_err(|problem| diagnostics.errors.push(problem)).ok());
        let first = keys
            .next()
            .map_or_else(Key::random, Ok)
            .map_err(Error::new)?;
        let keys = KeyRing {
            first,
            others: keys.collect(),
        };
        // A tool that has failed its audit may have no schema to list.
        if !diagnostics.errors.is_empty() {
            tools.clear();
        }
        let content = tools.extract_if(.., |tool| tool.info.kind != ToolKind::Tool);
        let content = Content::new(content.collect(), &mut diagnostics.errors);
        let served: Vec<_> = tools.into_iter().map(Served::new).collect();
        #[cfg(feature = "http")]
        for Served { tool, headers, .. } in &served {
            let named = |problem| format!("tool `{}`: {problem}", tool.name());
            diagnostics
                .warnings
                .extend(headers.problems.iter().map(named));
        }
        diagnostics.finish()?;

        Ok(Tools::new(
            Arc::new(Runtime::new(self.settings, keys)),
            self.protocol,
            served,
            content,
        ))
    }

    fn check_approvals(&self, tools: &[Tool], errors: &mut Vec<String>) {
        for name in &self.settings.waived {
            if !(tools.iter()).any(|tool| tool.name() == name && tool.approval.is_some()) {
                errors.push(format!(
                    "`waive({name:?})` names no tool that has an approval"
                ));
            }
        }
        if self.settings.claims.is_none()
            && let Some(tool) = tools.iter().find(|tool| tool.is_once())
        {
            errors.push(format!(
                "`{}` is marked `once`, which needs a store: call `.store(…)` with a database that \
                 all replicas share, or with `MemoryStore::new()` if there is only one process",
                tool.name()
            ));
        }
        let lifetime = self.settings.approval_lifetime;
        if !(Duration::from_secs(1)..=APPROVAL_LIFETIME).contains(&lifetime) {
            errors.push(format!(
                "the approval lifetime is {lifetime:?}, and must be from 1s to {APPROVAL_LIFETIME:?}"
            ));
        }
    }

    /// The tools of all modules and plugins, by kind and name.
    fn gather(&mut self, problems: &mut Vec<String>) -> BTreeMap<(ToolKind, String), Tool> {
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
            match tools.entry((tool.info.kind, tool.name().to_owned())) {
                Entry::Vacant(entry) => _ = entry.insert(tool),
                Entry::Occupied(entry) => problems.push(format!(
                    "two {}s are named `{}`: {} and {}. Rename one with `name = \"…\"`, or its plugin with `.named(…)`",
                    tool.info.kind.noun(),
                    tool.name(),
                    entry.get().origin,
                    tool.origin,
                )),
            }
        }
        tools
    }
}
