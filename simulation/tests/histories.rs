//! The histories that every change must pass.

/// What the histories must have met, lest they keep the rules by doing nothing.
const MET: &str = "\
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
answer: NothingToReport, MayHaveRun
answer: OtherArguments, MayHaveRun
answer: OtherArguments, NotYet
answer: OtherStore, MayHaveRun
answer: OutcomeUnknown, MayHaveRun
answer: Question, NotYet
answer: Result, Ran
answer: ResultNotKept, Ran
answer: NoNotRecorded, MayHaveRun
answer: StoreDown, MayHaveRun
answer: StoreDown, NotYet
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
history: Confirm by Card
history: Confirm by Form
history: LongLived by Card
history: LongLived by Form
history: Once by Card
history: Once by Form
history: OnlyAsks by Card
history: OnlyAsks by Form
history: OwnPolicy by Card
history: OwnPolicy by Form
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
timely yes: with a lost reply to the claim
timely yes: without faults
write: Insert(Dismissal)
write: Insert(Running)
write: Set(Dismissal)
write: Set(NotKept)
write: Set(NotRun)
write: Set(Result)
write: Set(Running)";

#[test]
fn a_thousand_histories_keep_every_rule_and_meet_every_case() {
    let tally = simulation::simulate(0..1000).unwrap_or_else(|violation| panic!("{violation}"));
    for name in MET.lines() {
        assert!(tally.count(name) > 0, "none of `{name}` in\n{tally}");
    }
}

#[test]
fn a_seed_gives_the_same_history_each_time() {
    for seed in 0..50 {
        let first = simulation::play(seed).to_string();
        assert_eq!(simulation::play(seed).to_string(), first);
    }
}
