//! The engines. Each gives one finding for each job, and whatever it cannot account for is a failure.

pub(super) mod angr;
pub(super) mod contracts;
pub(super) mod execute;
pub(super) mod kani;
mod process;

use super::harness::{Harness, Reach};
use super::report::Status;
use super::subject::{Check, Subject};

#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) subject: &'a Subject,
    pub(super) check: &'a Check,
}

impl Job<'_> {
    /// A harness with this one's body in the program's image, if a symbolic engine can follow it.
    pub(super) fn symbolic(&self) -> Option<&'static Harness> {
        let declared = self.check.declared.map(|(_, harness)| harness);
        let harness = declared.or(self.check.harness.template)?;
        (self.check.plan().reach == Reach::Symbolic).then_some(harness)
    }

    fn finding(&self, status: Status) -> Finding {
        Finding::new(status, &self.check.plan().domain)
    }

    fn symbolic_domain(&self) -> &str {
        let plan = self.check.plan();
        plan.symbolic_domain.unwrap_or(&plan.domain)
    }
}

#[derive(Clone)]
pub(super) struct Finding {
    pub(super) status: Status,
    pub(super) bound: String,
    pub(super) seconds: f64,
}

impl Finding {
    pub(super) fn new(status: Status, bound: impl Into<String>) -> Self {
        Self {
            status,
            bound: bound.into(),
            seconds: 0.0,
        }
    }

    fn failed(why: impl Into<String>) -> Self {
        Self::new(Status::Failed, why)
    }

    fn after(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }
}

fn not_run(jobs: &[Job<'_>]) -> Vec<Finding> {
    let finding = |job: &Job<'_>| Finding::new(Status::NotRun, job.symbolic_domain());
    jobs.iter().map(finding).collect()
}
