//! A store that is slow, or fails after its commit. The simulation mixes these with all else.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use elicit_runtime::{MemoryStore, Store, StoreError};
use tokio::time::sleep;

use super::bank::KEY;
use super::mail::{Mail, answer, approved, assert_may_have_run, assert_nothing_ran, connect};

#[derive(Clone, Default)]
struct Flaky {
    store: MemoryStore,
    is_down: Arc<AtomicBool>,
    /// For how many seconds it goes down once the next insert has committed.
    outage: Arc<AtomicU64>,
    /// For how many seconds it holds back its answer to an insert.
    delay: Arc<AtomicU64>,
    panics_in_set: bool,
}

impl Flaky {
    fn reach(&self) -> Result<&MemoryStore, StoreError> {
        match self.is_down.load(SeqCst) {
            true => Err("connection refused".into()),
            false => Ok(&self.store),
        }
    }
}

impl Store for Flaky {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.reach()?.get(key).await
    }

    async fn insert(&self, key: &str, value: &str, ttl: Duration) -> Result<bool, StoreError> {
        let inserted = self.reach()?.insert(key, value, ttl).await;
        let outage = self.outage.swap(0, SeqCst);
        if outage > 0 {
            self.is_down.store(true, SeqCst);
            let is_down = Arc::clone(&self.is_down);
            tokio::spawn(async move {
                sleep(Duration::from_secs(outage)).await;
                is_down.store(false, SeqCst);
            });
        }
        sleep(Duration::from_secs(self.delay.load(SeqCst))).await;
        self.reach().and(inserted)
    }

    async fn set(&self, key: &str, value: &str, ttl: Duration) -> Result<(), StoreError> {
        assert!(!self.panics_in_set, "a planted fault");
        self.reach()?.set(key, value, ttl).await
    }
}

#[tokio::test(start_paused = true)]
async fn a_claim_whose_answer_is_late_or_lost_still_runs() {
    for (delay, outage) in [(60, 0), (0, 5)] {
        let mail = Mail::default();
        let store = Flaky::default();
        let mut client = connect(mail.server().key(KEY).store(store.clone())).await;
        let yes = approved(&mut client, "archive").await;
        store.delay.store(delay, SeqCst);
        store.outage.store(outage, SeqCst);
        for _ in 0..2 {
            assert_eq!(answer(&yes, &mut client).await, "completed: run 1");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_claim_that_could_not_be_read_back_is_withdrawn_when_the_store_returns() {
    let mail = Mail::default();
    let store = Flaky::default();
    let mut client = connect(mail.server().key(KEY).store(store.clone())).await;
    let yes = approved(&mut client, "archive").await;
    store.outage.store(30, SeqCst);
    assert_may_have_run(&answer(&yes, &mut client).await, "error: The server cannot");
    sleep(Duration::from_secs(30)).await;
    assert_nothing_ran(
        &answer(&yes, &mut client).await,
        "error: An earlier request",
    );
    assert_eq!(mail.runs(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_store_that_panics_over_a_result_does_not_keep_it_from_the_caller() {
    let mail = Mail::default();
    let store = Flaky {
        panics_in_set: true,
        ..Flaky::default()
    };
    let mut client = connect(mail.server().key(KEY).store(store)).await;
    let yes = approved(&mut client, "archive").await;
    assert_eq!(answer(&yes, &mut client).await, "completed: run 1");
    let again = answer(&yes, &mut client).await;
    assert!(again.contains("The outcome is unknown"), "{again}");
    assert_eq!(mail.runs(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_no_that_cannot_be_stored_says_so() {
    let store = Flaky::default();
    let mut client = connect(Mail::default().server().key(KEY).store(store.clone())).await;
    let no = super::mail::deciding("no", &approved(&mut client, "archive").await);
    store.is_down.store(true, SeqCst);
    let text = answer(&no, &mut client).await;
    assert_may_have_run(
        &text,
        "error: The server cannot use its store, so the user's no",
    );
    store.is_down.store(false, SeqCst);
    assert_nothing_ran(&answer(&no, &mut client).await, "declined");
}

#[tokio::test(start_paused = true)]
async fn state_that_expires_while_it_is_claimed_runs_nothing() {
    let mail = Mail::default();
    let store = Flaky::default();
    let mut client = connect(mail.server().key(KEY).store(store.clone())).await;
    let clock = client.another(super::bank::ann()).await.unwrap();
    let yes = approved(&mut client, "archive").await;
    store.delay.store(5, SeqCst);
    let expire = async {
        sleep(Duration::from_secs(1)).await;
        clock.advance(Duration::from_secs(121));
    };
    let (text, ()) = tokio::join!(answer(&yes, &mut client), expire);
    assert_nothing_ran(&text, "error: The question expired");
    assert_eq!(mail.runs(), 0);
}

#[cfg(feature = "http")]
#[tokio::test]
async fn a_shutdown_first_saves_a_result_that_waits_for_the_store() {
    use crate::http::client::{Client, NEW, text};
    use crate::http::shop::host;

    let mail = Mail::default();
    let store = Flaky::default();
    let stop = tokio_util::sync::CancellationToken::new();
    let is_down = Arc::clone(&store.is_down);
    let server = (mail.server().key(KEY).store(store.clone()))
        .on_run(move |_, _| is_down.store(true, SeqCst))
        .shutdown_on(stop.clone().cancelled_owned());
    let stopped = server.stopped();
    let client = Client::new(
        host(server.allow_anonymous().into_router().unwrap()).await,
        NEW,
    );
    let mut question = client.begin("archive").await;
    assert_eq!(text(&client.answer(&mut question, "yes").await), "run 1");

    store.is_down.store(false, SeqCst);
    stop.cancel();
    stopped.await;
    // The process would end here. To the next one, a run that is not saved looks dead.
    let mut next = connect(mail.server().key(KEY).store(store.clone())).await;
    next.advance(Duration::from_secs(60));
    let state = question.message["result"]["requestState"].clone();
    let resent = crate::approvals::shop::Flow::new("archive", serde_json::json!({}));
    let resent = resent.with("requestState", state);
    assert_eq!(answer(&resent, &mut next).await, "completed: run 1");
}
