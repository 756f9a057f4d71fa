//! What a host sends, and its way to a replica and back.

use std::sync::Arc;
use std::time::Duration;

use elicit_runtime::testing::{Profile, Protocol, Value, json};
use tokio::time::timeout;

use crate::answer::Answer;
use crate::history::{Event, History};
use crate::plan::Carrier;
use crate::replica::Replica;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reply {
    /// Consent, or a valid answer to a form that is no approval.
    Yes,
    /// The choice `no`, which a policy must read. Any other form is declined.
    No,
    Decline,
    Cancel,
    /// An accept without an answer, which is asked again and so makes a sibling state.
    Blank,
    /// A yes with other arguments than the first call's.
    OtherArguments,
}

impl Reply {
    pub(crate) fn is_dismissal(self) -> bool {
        matches!(self, Self::No | Self::Decline | Self::Cancel)
    }

    fn json(self, form: &str) -> Value {
        let accept = |content| json!({ "action": "accept", "content": content });
        match (self, form) {
            (Self::Yes | Self::OtherArguments, "seats") => accept(json!({ "seats": 3 })),
            (Self::Yes | Self::OtherArguments, _) => accept(json!({ "decision": "yes" })),
            (Self::No, "seats") | (Self::Decline, _) => json!({ "action": "decline" }),
            (Self::No, _) => accept(json!({ "decision": "no" })),
            (Self::Cancel, _) => json!({ "action": "cancel" }),
            (Self::Blank, _) => accept(json!({})),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    /// The model's call, which begins the flow.
    Call,
    /// A reply to the question that the request with this number got.
    Reply(Reply, usize),
    /// A card is loaded, and asks how its flow stands.
    Fetch,
    /// A card asks for leave to tell the model the ending.
    Report,
}

impl Action {
    fn params(self, history: &History) -> Value {
        let tool = history.plan.tool.name();
        let arguments = match self {
            Self::Reply(Reply::OtherArguments, _) => json!({ "name": "shop" }),
            _ => json!({ "name": "blog" }),
        };
        let mut call = json!({ "name": tool, "arguments": arguments });
        let mut card = json!({ "tool": tool, "arguments": arguments.to_string() });
        match self {
            Self::Call => return call,
            Self::Reply(reply, to) => {
                let question = history.question(to);
                let replies = json!({ &question.form: reply.json(&question.form) });
                if history.plan.carrier == Carrier::Form {
                    call["requestState"] = question.state.as_str().into();
                    call["inputResponses"] = replies;
                    return call;
                }
                card["ticket"] = question.state.as_str().into();
                card["replies"] = replies;
            }
            Self::Fetch => {}
            Self::Report => card["report"] = true.into(),
        }
        card["flow"] = json!(history.question(history.questions()[0]).flow);
        json!({ "name": "elicit_card", "arguments": card })
    }
}

/// Sends a request on a connection of its own, and records what comes of it. The host drops the
/// request if it has no answer within its `patience`.
pub(crate) async fn exchange(replica: Arc<Replica>, action: Action, patience: Option<Duration>) {
    let process = &replica.process;
    let mut profile = Profile::new(Protocol::V2026_07_28);
    let (request, mut params) = {
        let mut world = process.world.lock();
        if world.history.plan.carrier == Carrier::Card {
            profile = profile.cards();
        }
        let request = world.history.exchanges.len();
        world.record(Event::Sent {
            request,
            replica: process.number,
            skew: process.skew,
            action,
        });
        (request, action.params(&world.history))
    };
    // The client's name is in no state, so it can tell `load` and the body which request they serve.
    let client_info = json!({ "name": request.to_string(), "version": "1" });
    params["_meta"] = json!({ "io.modelcontextprotocol/clientInfo": client_info });

    let mut client = replica.client.another(profile).await.expect("it connects");
    let id = client.begin("tools/call", params).await.expect("it sends");
    let message = match timeout(patience.unwrap_or(Duration::MAX), client.receive()).await {
        Ok(message) => message,
        Err(_) => {
            process.world.lock().record(Event::Dropped { request });
            let method = "notifications/cancelled";
            let notice =
                json!({ "jsonrpc": "2.0", "method": method, "params": { "requestId": id } });
            client.send(notice).await.expect("it sends");
            client.receive().await
        }
    };
    if let Ok(message) = message
        && !process.has_crashed()
    {
        let answer = Answer::read(&message);
        let event = Event::Answered { request, answer };
        process.world.lock().record(event);
    }
}
