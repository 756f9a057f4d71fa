//! The histories that every change must pass.

/// What the histories must have met, lest they keep the rules by doing nothing.
const MET: &str = "\
always: does not run, and gets Declined
always: does not run, and gets Result
always: runs, by Card
always: runs, by Form
answer: Cancelled, MayHaveRun
answer: Cancelled, NeverRuns
answer: CardOver, MayHaveRun
answer: Declined, MayHaveRun
answer: Declined, NeverRuns
answer: Expired, MayHaveRun
answer: Expired, NotYet
answer: FirstReport, MayHaveRun
answer: GateClosed, NotYet
answer: Interrupted, NeverRuns
answer: LaterReport, MayHaveRun
answer: LoadFailed, NotYet
answer: NoNotRecorded, MayHaveRun
answer: NothingToReport, MayHaveRun
answer: OtherArguments, MayHaveRun
answer: OtherArguments, NotYet
answer: OtherStore, MayHaveRun
answer: OutcomeUnknown, MayHaveRun
answer: Question, NotYet
answer: Result, Ran
answer: ResultNotKept, Ran
answer: StoreDown, MayHaveRun
answer: StoreDown, NotYet
approvers: a call gets Pending
approvers: a call runs
approvers: a cancel gets Cancelled
approvers: a cancel gets Result
approvers: a changed value is asked again
approvers: a no is acknowledged
approvers: a poll finds it expired
approvers: a poll gets Declined
approvers: a poll gets GateClosed
approvers: a poll gets Pending
approvers: a poll gets Result
approvers: a poll gets StoreDown
approvers: a poll runs
approvers: a restarted replica runs
approvers: a second yes is acknowledged
approvers: a yes is acknowledged
approvers: a yes is refused
approvers: an outsider is not asked
approvers: the caller is not asked
edit: a run with 5
edit: a run with 700
edit: a value is shown for approval
edit: an edited value runs, by Card
edit: an edited value runs, by Form
fault: ChangingLoad
fault: ClosedGate
fault: Crash
fault: Emptying
fault: ErrorAfterCommit
fault: ErrorBeforeCommit
fault: FailingLoad
fault: LostClaimReply
fault: NoRoom
fault: Outage
fault: SlowAfterCommit
fault: SlowBeforeCommit
fault: a load ends after 210 s
fault: a write lands after its own lifetime
fault: a write lands after the time-out
history: AskingTask by Card
history: AskingTask by Extension
history: AskingTask by Form
history: Confirm by Card
history: Confirm by Form
history: Interview by Card
history: Interview by Form
history: LongLived by Card
history: LongLived by Form
history: Once by Card
history: Once by Form
history: OnlyAsks by Card
history: OnlyAsks by Form
history: OwnPolicy by Card
history: OwnPolicy by Form
history: Reviewed by Card
history: Reviewed by Form
history: Task by Card
history: Task by Extension
history: Task by Form
history: TwoApprovers by Card
history: TwoApprovers by Form
interview: a question gets Cancel
interview: a question gets Failure
interview: a question gets No
interview: a question gets a name, by Card
interview: a question gets a name, by Extension
interview: a question gets a name, by Form
interview: a timely answer, without faults
interview: an answer comes through the other replica
interview: an answer loses a race
interview: an answer to a question that is over
interview: its last question gets a yes
job's ending: Cancelled, by Card
job's ending: Cancelled, by Extension
job's ending: Cancelled, by Form
job's ending: Declined, by Card
job's ending: Declined, by Form
job's ending: Lost, by Card
job's ending: Lost, by Extension
job's ending: Lost, by Form
job's ending: NoReply, by Card
job's ending: NoReply, by Extension
job's ending: NoReply, by Form
job's ending: Result, by Card
job's ending: Result, by Extension
job's ending: Result, by Form
job's ending: ResultNotKept, by Card
job's ending: ResultNotKept, by Extension
job's ending: ResultNotKept, by Form
job: a cancel, without faults
job: a task begins
job: another yes gets the task
job: lost, a minute after its process died
later call: another actor, gets Question
later call: another value, gets Question
later call: covered, without faults
later call: in time, gets Result
later call: too late, gets Question
reason: from the store
reason: the request's own
request: Blank
request: Cancel
request: Decline
request: Fetch
request: No
request: OtherArguments
request: Report
request: Yes
request: dropped
request: on a sibling state
request: overlaps another
request: resent
runs
stranger: Answer
stranger: Cancel
stranger: Follow
stranger: by Card
stranger: by Extension
stranger: by Form
timely yes: with a lost reply to the claim
timely yes: without faults
write: Insert(Answer)
write: Insert(Dismissal)
write: Insert(Running)
write: Set(Bell)
write: Set(Dismissal)
write: Set(NotKept)
write: Set(NotRun)
write: Set(Remembered)
write: Set(Result)
write: Set(Running)";

#[test]
fn the_first_histories_keep_every_rule_and_meet_every_case() {
    let tally = simulation::simulate(0..2400).unwrap_or_else(|violation| panic!("{violation}"));
    for name in MET.lines() {
        assert!(tally.count(name) > 0, "none of `{name}` in\n{tally}");
    }
}

#[test]
fn a_seed_gives_the_same_history_each_time() {
    // Each line begins with its time, so sorting loses only the order within one instant.
    let lines = |seed| {
        let history = simulation::play(seed).to_string();
        let mut lines = Vec::from_iter(history.lines().map(str::to_owned));
        lines.sort();
        lines
    };
    for seed in 0..50 {
        assert_eq!(lines(seed), lines(seed));
    }
}
