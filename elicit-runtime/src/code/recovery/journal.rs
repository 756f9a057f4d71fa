//! One caller's recording in the making: its calls, and the variables that they have made.
//!
//! A call is drafted just before its body, while its arguments exist, and entered when it succeeds.

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Map, Value};

use super::automatic::Automatic;
use super::invocation::{Invocation, Notes};
use super::log::{Entry, Step};
use super::names::{Names, RESULT};
use super::saving::LogFile;
use super::site::{Passing, Site};
use super::{Emitter, Recording};
use crate::call::caller::Owner;
use crate::call::handle::naming::Variable;
use crate::call::handle::{AnyHandle, Handle, HandleStore, Id};
use crate::error::ToolError;
use crate::lock::locked;
use crate::value::literal::{Code, Dependency, Source};

pub(crate) struct Journal(Mutex<Pages>);

#[derive(Default)]
struct Pages {
    recording: Recording,
    /// The length of the recording's code.
    bytes: usize,
    /// How many of the server's lost handles have been looked for among the variables.
    losses_seen: usize,
    /// Handles that a failed call may have taken, which no later loss will name.
    doubtful: Vec<Id>,
    file: Option<LogFile>,
    names: Names,
    variables: Variables,
    /// The variable for each plugin's state and each type of context.
    stand_ins: HashMap<String, String>,
    /// Those of them that the program has built.
    built: HashSet<String>,
}

/// The variables of live handles, each with its age.
type Variables = HashMap<Id, (usize, Variable)>;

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
        Self(Mutex::new(Pages {
            file,
            ..Pages::default()
        }))
    }

    pub(crate) fn calls(&self) -> usize {
        self.pages().recording.entries.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.pages().bytes
    }

    pub(super) fn recording(&self) -> Recording {
        self.pages().recording.clone()
    }

    pub(super) fn stand_in(&self, key: &str, hint: &str) -> String {
        let Pages {
            stand_ins, names, ..
        } = &mut *self.pages();
        stand_ins
            .entry(key.to_owned())
            .or_insert_with(|| names.fresh(hint))
            .clone()
    }

    pub(crate) fn draft(
        self: &Arc<Self>,
        (tool, awaits, emitter): (&str, bool, Option<Emitter>),
        site: &Site<'_>,
        arguments: &Map<String, Value>,
    ) -> Draft {
        let (mut named, mut taken) = (Vec::new(), Vec::new());
        arguments
            .values()
            .for_each(|value| Id::find_in(value, &mut named));
        let takes = site
            .params
            .iter()
            .filter(|param| param.passing == Passing::Taken);
        takes
            .filter_map(|param| arguments.get(param.name))
            .for_each(|id| Id::find_in(id, &mut taken));

        let mut pages = self.pages();
        let name_of = |id| Some((id, pages.variables.get(&id)?.1.clone()));
        let variables = named.into_iter().filter_map(name_of).collect();
        let taken = taken
            .iter()
            .filter_map(|id| pages.variables.remove_entry(id))
            .collect();
        drop(pages);

        let notes = Notes::default();
        let mut call = Invocation {
            tool,
            site,
            awaits,
            arguments,
            journal: self,
            variables,
            notes,
        };
        let emit = || emitter.unwrap_or(|call| call.automatic())(&mut call);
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
        (store, owner): (&HandleStore, &Owner),
    ) {
        let mut entry = Entry {
            tool: tool.to_owned(),
            steps: Vec::new(),
            items: Vec::new(),
            needs: Vec::new(),
            error: None,
        };
        let pages = &mut *self.pages();
        pages.drop_lost(&mut entry, store, owner);
        let written = match &mut draft {
            Some(draft) => pages.write(&mut entry, draft, given),
            None => Err(ToolError::new(
                "it has no automatic code; give the tool `emit = Custom`",
            )),
        };
        entry.error = written.err().map(|error| error.to_string());
        pages.bytes += entry.bytes();
        pages.recording.entries.push(entry);
        if let Some(file) = &mut pages.file {
            file.append(&pages.recording.entries);
        }
    }

    fn pages(&self) -> MutexGuard<'_, Pages> {
        locked(&self.0)
    }
}

impl Pages {
    /// The program drops a value where the server did: it expired, or a call took it and failed.
    fn drop_lost(&mut self, entry: &mut Entry, store: &HandleStore, owner: &Owner) {
        let losses = locked(&store.losses);
        let new = losses.count - std::mem::replace(&mut self.losses_seen, losses.count);
        let suspects: Vec<Id> = match losses.latest.len().checked_sub(new) {
            Some(first) => losses.latest.range(first..).copied().collect(),
            None => self.variables.keys().copied().collect(),
        };
        drop(losses);
        let mut lost: Vec<_> = (suspects.into_iter().chain(self.doubtful.drain(..)))
            .filter(|&id| store.revision(owner, id).is_none())
            .filter_map(|id| self.variables.remove(&id))
            .map(|(born, variable)| (born, variable.name))
            .collect();
        lost.sort();
        entry
            .steps
            .extend(lost.iter().rev().map(|(_, name)| Step::dropping(name)));
    }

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
        for (_, variable, initializer) in &notes.stand_ins {
            if self.built.insert(variable.clone()) {
                entry
                    .steps
                    .push(Step::new(initializer.source()).binding(variable));
                needs.extend_from_slice(initializer.dependencies());
            }
        }

        let mut call = Step::new(code.source());
        (call.uses, call.changes) = (Vec::from_iter(notes.uses), Vec::from_iter(notes.changes));
        let unnamed = taken
            .values()
            .map(|(_, variable)| variable)
            .filter(|variable| !call.uses.contains(&variable.name));
        let unnamed: Vec<_> = unnamed
            .map(|variable| Step::dropping(&variable.name))
            .collect();
        if let Some(automatic) = notes.automatic.filter(|call| call.source == code.source()) {
            if automatic.is_original && !given.handles.is_empty() {
                return Err(ToolError::new(
                    "another crate's function gives no handle; remove `path`, or give the tool `emit = Custom`",
                ));
            }
            let steps = self.automatic(call, given, &automatic);
            if let (Some(package), true) = (draft.package, steps.len() > 1) {
                needs.push(Dependency::new(
                    "elicit_runtime",
                    Source::DeclaredBy(package.into()),
                ));
            }
            entry.steps.extend(steps);
        } else {
            call.binds = given
                .handles
                .iter()
                .filter_map(|handle| self.bind(handle, false))
                .collect();
            entry.steps.push(call);
        }
        entry.steps.extend(unnamed);
        needs.sort();
        needs.dedup();
        entry.needs = needs.iter().map(Into::into).collect();
        Ok(())
    }

    /// Puts what the tool's own function returns into variables, or prints it.
    fn automatic(&mut self, mut call: Step, given: &Given<'_>, automatic: &Automatic) -> Vec<Step> {
        let is_unit = given.type_name == "()";
        if given.has_evidence && !is_unit && !automatic.is_original {
            call.code.push_str(".0");
        }
        let typed = std::any::type_name::<Handle<()>>().trim_end_matches("()>");
        let is_erased = given.type_name == std::any::type_name::<AnyHandle>();
        if let ([handle], true) = (
            given.handles,
            is_erased || given.type_name.starts_with(typed),
        ) {
            call.binds.extend(self.bind(handle, is_erased));
            return vec![call];
        }

        let pointers = super::variables::pointers(given.json);
        let pick = |handle: &AnyHandle| {
            let pointer = pointers.get(&handle.id)?;
            let code = format!(
                "elicit_runtime::AnyHandle::within(&{RESULT}, {pointer:?}).ok_or(\"no such handle\")?"
            );
            Some(
                Step::new(code)
                    .binding(&self.bind(handle, true)?)
                    .using(RESULT),
            )
        };
        let picks: Vec<_> = given.handles.iter().filter_map(pick).collect();
        if !picks.is_empty() {
            return [
                vec![call.binding(RESULT)],
                picks,
                vec![Step::dropping(RESULT)],
            ]
            .concat();
        }
        call.code = match (is_unit, automatic.format) {
            (true, _) => call.code,
            (false, Some(format)) => format!("println!({format:?}, {})", call.code),
            (false, None) => format!("let _ = {};", call.code),
        };
        vec![call]
    }

    /// A variable for a handle that has none.
    fn bind(&mut self, handle: &AnyHandle, erased: bool) -> Option<String> {
        if self.variables.contains_key(&handle.id) {
            return None;
        }
        let name = self.names.fresh(&handle.type_name());
        let (born, variable) = (
            self.names.len(),
            Variable {
                name: name.clone(),
                erased,
            },
        );
        self.variables.insert(handle.id, (born, variable));
        Some(name)
    }
}

/// After a failure the taken handles are gone, and the next call finds them lost.
impl Drop for Draft {
    fn drop(&mut self) {
        if !self.taken.is_empty() {
            let mut pages = self.journal.pages();
            pages.doubtful.extend(self.taken.keys());
            pages.variables.extend(self.taken.drain());
        }
    }
}
