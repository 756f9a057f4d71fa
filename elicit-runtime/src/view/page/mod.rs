//! Asks on a page in the person's own browser, while the call stays open.

mod drafts;
mod presence;
mod redirect;
mod site;
mod tab;
mod task;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::BoxFuture;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use self::drafts::UnsentDrafts;
use self::tab::{OPEN_PAGES, Opener, Source, Tab};
use self::task::TaskPage;
use crate::call::ask::{Abilities, Ask, Carrier, Channel, Delivery, NoReply, Replies};
use crate::call::current::ProgressReport;
use crate::call::decision::Inability;
use crate::call::job::LocalJob;
use crate::call::request::Request;
use crate::call::response::Response;
use crate::lock::locked;
use crate::server::builder::Server;
use crate::server::protocol::carriers::{CarrierHook, Finish, Resumed};
use crate::server::protocol::handler::Context;
use crate::server::protocol::live::{ReturnChannel, withdrawal};
use crate::value::digest::Digest;
use crate::view::browser::certainty_at_question;

/// How often a waiting call reports progress, which keeps some hosts from timing it out.
const HEARTBEAT: Duration = Duration::from_secs(5);

/// How long the tab has to fetch the ending before the server may exit.
const LAST_WORD: Duration = Duration::from_secs(1);

const EXPIRED: &str =
    "Ask for it again in your chat. What you typed will still be there, except for secrets.";

impl Server {
    /// Asks on a page in the person's browser, if a client on stdio has neither forms nor cards.
    ///
    /// The server listens on loopback while a call asks, and that call stays open. Tools with
    /// `via = page` always ask here, and they alone may ask for a `secret`.
    ///
    /// The model never learns the page's address. A page is still no defence against an agent
    /// that has the person's shell or browser.
    ///
    /// ```no_run
    /// # async fn serve() -> Result<(), elicit_runtime::Error> {
    /// elicit_runtime::Server::new("projects").module(module_path!()).local_pages().serve_stdio().await
    /// # }
    /// ```
    pub fn local_pages(self) -> Self {
        self.with_pages(None)
    }

    /// The same as [`local_pages`](Self::local_pages), with another way to open an address.
    ///
    /// `open` runs on a thread of its own, and its error refuses the call. Whoever visits the address
    /// first can answer, so do not print it, log it or put it on a command line.
    pub fn local_pages_with(
        self,
        open: impl Fn(&str) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.with_pages(Some(Arc::new(open)))
    }

    fn with_pages(mut self, opener: Option<Opener>) -> Self {
        self.only_once(
            "local_pages",
            "keep one `local_pages` or `local_pages_with`",
        );
        let pages = Pages {
            opener,
            browser: Mutex::default(),
            room: Arc::new(Semaphore::new(OPEN_PAGES)),
            unsent: Arc::default(),
        };
        self.protocol.carriers.pages = Some(Box::new(pages));
        self
    }
}

pub(super) struct Pages {
    opener: Option<Opener>,
    /// What stands in for the system's browser. The testing client puts itself here.
    pub(super) browser: Mutex<Option<Opener>>,
    room: Arc<Semaphore>,
    unsent: Arc<UnsentDrafts>,
}

impl CarrierHook for Pages {
    fn adopt(
        &self,
        request: &mut Request,
        (state, replies): &mut Resumed,
        _: &Context,
        channel: &ReturnChannel,
    ) -> Option<Finish> {
        let opted_out = channel.client.opted_out;
        if !request.tool.page_only && !super::lacks_forms(request) {
            return None;
        }
        // A remote caller does not sit at this machine's browser.
        if opted_out || state.is_some() || request.caller.remote.is_some() {
            if request.tool.page_only {
                // Not even an answer that the client foresees may come by another way.
                replies.clear();
                let why = if opted_out {
                    Inability::OptOut
                } else {
                    Inability::ServingPath
                };
                request.abilities = Abilities::none(why);
            }
            return None;
        }
        replies.clear();
        super::adopt(request, Carrier::Page);
        let call = Digest::default().text(request.tool.name());
        let browser = locked(&self.browser).clone();
        let tab = Tab::new(Source {
            runtime: Arc::clone(&request.runtime),
            tool: Arc::clone(&request.tool),
            opener: self.opener.clone().or(browser),
            room: Arc::clone(&self.room),
            call: call.object(&request.sent.object).finish(),
            unsent: Arc::clone(&self.unsent),
        });
        let page = Arc::new(Page {
            tab,
            has_expired: AtomicBool::new(false),
            has_task: AtomicBool::new(false),
            cancellation: request.cancellation.clone(),
            lost: channel.lost.clone(),
            reports: request.reports.clone(),
            beats: Mutex::new(0.0),
        });
        request.delivery = Delivery::Live(Arc::clone(&page) as _);
        let held = channel.held.clone();
        Some(Box::new(move |response| {
            let Some(site) = page.tab.site() else {
                return response;
            };
            if !page.has_task.load(Ordering::Relaxed) {
                page.tab.end(&response, page.ending(&response));
            }
            // A host may stop the server as soon as it has the result, and a shutdown waits for this.
            if site.is_visited() {
                tokio::spawn(async move {
                    tokio::time::sleep(LAST_WORD).await;
                    drop(held);
                });
            }
            response
        }))
    }
}

/// Asks in a tab for as long as one request is open.
struct Page {
    tab: Arc<Tab>,
    /// Whether the time for an answer to the last question has run out.
    has_expired: AtomicBool,
    /// Whether the request has begun a task, which has taken the tab over.
    has_task: AtomicBool,
    cancellation: CancellationToken,
    lost: CancellationToken,
    reports: Option<mpsc::Sender<ProgressReport>>,
    beats: Mutex<f64>,
}

impl Page {
    /// How the call ended, for the person.
    fn ending(&self, response: &Response) -> Value {
        let mut ending = self.tab.ending(response);
        if matches!(response, Response::Completed(_) | Response::Dismissed(_)) {
            return ending;
        }
        if self.cancellation.is_cancelled() {
            ending["status"] = "withdrawn".into();
        } else if self.has_expired.load(Ordering::Relaxed) {
            ending = json!({ "status": "expired", "note": self.expiry_words() });
        }
        ending
    }

    fn expiry_words(&self) -> String {
        let certainty = certainty_at_question(&self.tab.source.tool);
        format!("{} {EXPIRED}", certainty.sentence())
    }

    /// Reports progress for as long as it is polled. It never ends.
    async fn heartbeat(&self) -> String {
        // Progress must rise, so this leaves the numbers from one upward to a body that reports its own.
        let step = if self.tab.source.tool.reports {
            1e-6
        } else {
            1.0
        };
        loop {
            if let Some(reports) = &self.reports {
                let mut beats = locked(&self.beats);
                *beats += step;
                _ = reports.try_send(ProgressReport {
                    done: *beats,
                    total: None,
                    message: Some("Waiting for the user to answer in the browser".to_owned()),
                });
            }
            tokio::time::sleep(HEARTBEAT).await;
        }
    }
}

impl Channel for Page {
    fn ask<'a>(
        &'a self,
        asks: &'a [Ask],
        wait: Duration,
    ) -> BoxFuture<'a, Result<Replies, NoReply>> {
        Box::pin(async move {
            let _turn = self.tab.take_turn().await;
            let asked = Instant::now();
            self.has_expired.store(false, Ordering::Relaxed);
            let withdrawn = tokio::select! {
                biased;
                why = withdrawal(&self.cancellation, &self.lost, wait, wait) => why,
                replies = self.tab.exchange(asks) => return replies,
                never = self.heartbeat() => never,
            };
            self.has_expired
                .store(asked.elapsed() >= wait, Ordering::Relaxed);
            Err(NoReply::new(withdrawn))
        })
    }

    fn show_progress(&self, report: &ProgressReport) {
        if let Some(site) = self.tab.site() {
            site.show_progress(report);
        }
    }

    fn follow_task(&self, task: &Arc<LocalJob>) -> Option<Box<dyn Channel>> {
        self.has_task.store(true, Ordering::Relaxed);
        Some(Box::new(TaskPage::follow(task, Arc::clone(&self.tab))))
    }
}
