//! One caller's recording in the making: its calls, and the variables that they have made.
//!
//! A call is drafted just before its body, while its arguments exist, and entered when it succeeds.

use std::any::type_name;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::Value;

use super::automatic::Automatic;
use super::invocation::{Invocation, Notes};
use super::log::{Entry, Step};
use super::names::{RESULT, VariableNames};
use super::saving::LogFile;
use super::site::{Passing, Site};
use super::{Emitter, Recording};
use crate::call::caller::Owner;
use crate::call::handle::naming::Variable;
use crate::call::handle::{AnyHandle, Handle, HandleStore, Id};
use crate::call::tool::{Arguments, Tool};
use crate::error::ToolError;
use crate::lock::locked;
use crate::value::literal::paths::without_arguments;
use crate::value::literal::{Code, Dependency, Source};
use crate::value::secret::Secrets;

pub(crate) struct Journal(Mutex<State>);

#[derive(Default)]
struct State {
    recording: Recording,
    /// The length of the recording's code.
    bytes: usize,
    /// How many of the server's lost handles have been looked for among the variables.
    losses_seen: usize,
    /// Handles that a failed call may have taken, which no later loss will name.
    doubtful: Vec<Id>,
    file: Option<LogFile>,
    names: VariableNames,
    variables: Variables,
    /// The variable for each plugin's state and each type of context.
    stand_ins: HashMap<String, String>,
    /// Those of them that the program has built.
    built: HashSet<String>,
}

/// The variables of live handles.
type Variables = HashMap<Id, Bound>;

struct Bound {
    variable: Variable,
    /// How many variables the program had once this one was made.
    position: usize,
}

/// The code for a call whose body has yet to succeed.
pub(crate) struct Draft {
    journal: Arc<Journal>,
    code: Result<Code, ToolError>,
    notes: Notes,
    /// What the call takes. They leave the journal now, so that no other call sees them as expired.
    taken: Variables,
    /// The directory of the package that declares the tool.
    package: Option<&'static str>,
}

impl Draft {
    /// Drops code that has one of the call's secrets in it.
    pub(crate) fn withhold(&mut self, secrets: &Secrets) {
        let code = match &mut self.code {
            Ok(code) => &*code,
            Err(error) => return secrets.redact(&mut error.message),
        };
        let stand_ins = self
            .notes
            .stand_ins
            .iter()
            .map(|stand_in| &stand_in.initializer);
        let mut others = stand_ins.chain(&self.notes.items);
        if secrets.are_in(code.source()) || others.any(|code| secrets.are_in(code.source())) {
            self.code = Err(ToolError::new(
                "its emitter wrote a secret into the code; write the value through `literal`",
            ));
        }
    }
}

/// What a successful call gave.
pub(crate) struct Given<'a> {
    pub(crate) json: &'a Value,
    pub(crate) handles: &'a [AnyHandle],
    /// The type of the value, less any `Result` or evidence around it.
    pub(crate) type_name: &'static str,
    pub(crate) has_evidence: bool,
}

impl Journal {
    pub(super) fn new(file: Option<LogFile>) -> Self {
        Self(Mutex::new(State {
            file,
            ..State::default()
        }))
    }

    pub(crate) fn calls(&self) -> usize {
        self.state().recording.entries.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.state().bytes
    }

    pub(super) fn recording(&self) -> Recording {
        self.state().recording.clone()
    }

    /// The variable for the state or context under `key`. A new one is named after `hint`.
    pub(super) fn stand_in(&self, key: &str, hint: &str) -> String {
        let State {
            stand_ins, names, ..
        } = &mut *self.state();
        stand_ins
            .entry(key.to_owned())
            .or_insert_with(|| names.fresh(hint))
            .clone()
    }

    /// Writes the code for a call that is about to run.
    pub(crate) fn draft(
        self: &Arc<Self>,
        tool: &Tool,
        emitter: Option<Emitter>,
        site: &Site<'_>,
        arguments: &Arguments,
        with_hidden: Vec<&'static str>,
    ) -> Draft {
        let mut named_ids = Vec::new();
        for value in arguments.values() {
            Id::find_in(value, &mut named_ids);
        }
        let mut taken_ids = Vec::new();
        for param in site.params {
            if param.passing == Passing::Taken
                && let Some(value) = arguments.get(param.name)
            {
                Id::find_in(value, &mut taken_ids);
            }
        }

        let mut state = self.state();
        let mut variables = HashMap::new();
        for id in named_ids {
            if let Some(bound) = state.variables.get(&id) {
                variables.insert(id, bound.variable.clone());
            }
        }
        let mut taken = Variables::new();
        for id in &taken_ids {
            taken.extend(state.variables.remove_entry(id));
        }
        // An emitter may ask for a stand-in, which takes the lock again.
        drop(state);

        let mut call = Invocation {
            tool: tool.name(),
            site,
            awaits: !tool.blocking,
            arguments,
            with_hidden,
            journal: self,
            variables,
            notes: Notes::default(),
        };
        let emit = || match emitter {
            Some(emitter) => emitter(&mut call),
            None => call.automatic(),
        };
        let code = catch_unwind(AssertUnwindSafe(emit))
            .unwrap_or_else(|_| Err(ToolError::new("its emitter panicked")));
        Draft {
            journal: Arc::clone(self),
            code,
            notes: call.notes,
            taken,
            package: site.origin.directory,
        }
    }

    /// Enters a successful call. `store` has the handles of its `owner`.
    pub(crate) fn enter(
        &self,
        tool: &str,
        mut draft: Option<Draft>,
        given: &Given<'_>,
        store: &HandleStore,
        owner: &Owner,
    ) {
        let mut entry = Entry {
            tool: tool.to_owned(),
            steps: Vec::new(),
            items: Vec::new(),
            needs: Vec::new(),
            error: None,
        };
        let state = &mut *self.state();
        state.drop_lost(&mut entry, store, owner);
        let written = match &mut draft {
            Some(draft) => state.write(&mut entry, draft, given),
            None => Err(ToolError::new(
                "it has no automatic code; give the tool `emit = Custom`",
            )),
        };
        entry.error = written.err().map(|error| error.to_string());
        state.bytes += entry.bytes();
        state.recording.entries.push(entry);
        if let Some(file) = &mut state.file {
            file.append(&state.recording.entries);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.0)
    }
}

impl State {
    /// The program drops a value where the server did: it expired, or a call took it and failed.
    fn drop_lost(&mut self, entry: &mut Entry, store: &HandleStore, owner: &Owner) {
        let losses = locked(&store.losses);
        let new = losses.count - self.losses_seen;
        self.losses_seen = losses.count;
        let mut suspects: Vec<Id> = match losses.latest.len().checked_sub(new) {
            Some(first) => losses.latest.range(first..).copied().collect(),
            // The store no longer lists all the new losses, so any variable may be one.
            None => self.variables.keys().copied().collect(),
        };
        drop(losses);
        suspects.append(&mut self.doubtful);

        let mut lost = Vec::new();
        for id in suspects {
            if store.revision(owner, id).is_none() {
                lost.extend(self.variables.remove(&id));
            }
        }
        // Rust drops the latest variable first, too.
        lost.sort_by_key(|bound| Reverse(bound.position));
        for bound in lost {
            entry.steps.push(Step::dropping(&bound.variable.name));
        }
    }

    /// Puts the draft's code into the entry, with the items, stand-ins and crates that it needs.
    fn write(
        &mut self,
        entry: &mut Entry,
        draft: &mut Draft,
        given: &Given<'_>,
    ) -> Result<(), ToolError> {
        let notes = std::mem::take(&mut draft.notes);
        let taken = std::mem::take(&mut draft.taken);
        let code = draft.code.clone()?;
        let mut needs = code.dependencies().to_vec();
        for item in &notes.items {
            entry.items.push(item.source().to_owned());
            needs.extend_from_slice(item.dependencies());
        }
        for stand_in in &notes.stand_ins {
            if self.built.insert(stand_in.variable.clone()) {
                let step = Step::new(stand_in.initializer.source());
                entry.steps.push(step.binding(&stand_in.variable));
                needs.extend_from_slice(stand_in.initializer.dependencies());
            }
        }

        // If the code does not name a handle that the call took, the program drops it afterwards.
        let mut drops = Vec::new();
        for Bound { variable, .. } in taken.values() {
            if !notes.uses.contains(&variable.name) {
                drops.push(Step::dropping(&variable.name));
            }
        }
        let mut call = Step::new(code.source());
        call.uses = Vec::from_iter(notes.uses);
        call.changes = Vec::from_iter(notes.changes);
        // An emitter may have called `automatic` and then changed the code, which makes it its own.
        if let Some(automatic) = notes.automatic
            && automatic.source == code.source()
        {
            if automatic.is_original && !given.handles.is_empty() {
                return Err(ToolError::new(
                    "another crate's function gives no handle; remove `path`, or give the tool `emit = Custom`",
                ));
            }
            let steps = self.automatic(call, given, &automatic);
            // The further steps pick handles out of the result, with a function of the runtime.
            if steps.len() > 1
                && let Some(package) = draft.package
            {
                let source = Source::DeclaredBy(package.into());
                needs.push(Dependency::new("elicit_runtime", source));
            }
            entry.steps.extend(steps);
        } else {
            for handle in given.handles {
                call.binds.extend(self.bind(handle, false));
            }
            entry.steps.push(call);
        }
        entry.steps.extend(drops);
        needs.sort();
        needs.dedup();
        entry.needs = needs.iter().map(Into::into).collect();
        Ok(())
    }

    /// Puts what the tool's own function returns into variables, or prints it.
    fn automatic(&mut self, mut call: Step, given: &Given<'_>, automatic: &Automatic) -> Vec<Step> {
        let is_unit = given.type_name == "()";
        // The function returns a pair of its value and its evidence.
        if given.has_evidence && !is_unit && !automatic.is_original {
            call.code.push_str(".0");
        }
        let is_typed =
            without_arguments(given.type_name) == without_arguments(type_name::<Handle<()>>());
        let is_erased = given.type_name == type_name::<AnyHandle>();
        if let [handle] = given.handles
            && (is_typed || is_erased)
        {
            call.binds.extend(self.bind(handle, is_erased));
            return vec![call];
        }

        let picks = self.pick_handles(given);
        if !picks.is_empty() {
            let mut steps = vec![call.binding(RESULT)];
            steps.extend(picks);
            steps.push(Step::dropping(RESULT));
            return steps;
        }
        if !is_unit {
            call.code = match automatic.format {
                Some(format) => format!("println!({format:?}, {})", call.code),
                None => format!("let _ = {};", call.code),
            };
        }
        vec![call]
    }

    /// The steps that give each new handle inside a result a variable of its own.
    fn pick_handles(&mut self, given: &Given<'_>) -> Vec<Step> {
        let pointers = super::variables::pointers(given.json);
        let mut steps = Vec::new();
        for handle in given.handles {
            if let Some(pointer) = pointers.get(&handle.id)
                && let Some(variable) = self.bind(handle, true)
            {
                let code = format!(
                    "elicit_runtime::AnyHandle::within(&{RESULT}, {pointer:?}).ok_or(\"no such handle\")?"
                );
                steps.push(Step::new(code).binding(&variable).using(RESULT));
            }
        }
        steps
    }

    /// Makes a variable for a handle, unless it has one.
    fn bind(&mut self, handle: &AnyHandle, erased: bool) -> Option<String> {
        if self.variables.contains_key(&handle.id) {
            return None;
        }
        let name = self.names.fresh(&handle.type_name());
        let bound = Bound {
            variable: Variable {
                name: name.clone(),
                erased,
            },
            position: self.names.len(),
        };
        self.variables.insert(handle.id, bound);
        Some(name)
    }
}

/// After a failure the taken handles are gone, and the next call finds them lost.
impl Drop for Draft {
    fn drop(&mut self) {
        if !self.taken.is_empty() {
            let mut state = self.journal.state();
            state.doubtful.extend(self.taken.keys());
            state.variables.extend(self.taken.drain());
        }
    }
}
