//! A server whose tools write down each step that they take.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::{
    Call, ElicitError, Elicitation, Event, Handle, Interview, Server, ToolError, elicit,
};
use tokio::time::sleep;

#[derive(Clone, Default)]
pub struct Office {
    rows: Arc<Mutex<Vec<String>>>,
    pub events: Arc<Mutex<Vec<Event>>>,
    pub is_closed: Arc<Mutex<bool>>,
}

impl Office {
    pub fn server(&self) -> Server {
        let events = Arc::clone(&self.events);
        let is_closed = Arc::clone(&self.is_closed);
        Server::new("office")
            .module(module_path!())
            .context(self.clone())
            .on_event(move |event| events.lock().unwrap().push(event.clone()))
            .gate(move |_, _| match *is_closed.lock().unwrap() {
                true => Err("The office is closed."),
                false => Ok(()),
            })
    }

    pub fn rows(&self) -> Vec<String> {
        self.rows.lock().unwrap().clone()
    }

    fn write(&self, row: impl Into<String>) {
        self.rows.lock().unwrap().push(row.into());
    }

    /// Takes one step in each second, and stops early if it is cancelled.
    async fn work(&self, seconds: u32, call: &Call) -> Result<u32, ToolError> {
        self.write("began");
        for done in 1..=seconds {
            sleep(Duration::from_secs(1)).await;
            if call.is_cancelled() {
                self.write("stopped");
                return Err("Half of it is restored.".into());
            }
            call.progress(done, Some(seconds.into()));
        }
        self.write("ended");
        Ok(seconds)
    }
}

#[elicit(tool, task, confirm = "Restore?")]
async fn restore(
    seconds: u32,
    #[elicit(context)] office: &Office,
    call: &Call,
) -> Result<u32, ToolError> {
    office.work(seconds, call).await
}

#[elicit(tool, task)]
async fn backup(
    seconds: u32,
    #[elicit(context)] office: &Office,
    call: &Call,
) -> Result<u32, ToolError> {
    office.work(seconds, call).await
}

#[elicit(tool, task)]
async fn stubborn() -> &'static str {
    sleep(Duration::from_secs(60)).await;
    "all of it"
}

#[elicit(tool, task)]
async fn upload(#[elicit(secret)] password: String, call: &Call) {
    call.progress_with(1, None, format!("connecting to ftp://u:{password}@host"));
    sleep(Duration::from_secs(60)).await;
}

#[elicit(tool, confirm = "Clear {shelf}?")]
async fn clear(
    #[elicit(editable)] shelf: String,
    interview: &Interview,
) -> Result<(), ElicitError> {
    interview.confirm(format!("Throw {shelf} away too?")).await
}

#[elicit(tool, task, scopes = "dump")]
fn dump(bytes: usize) -> String {
    assert!(bytes > 0, "a planted fault");
    "x".repeat(bytes)
}

#[elicit(tool, task, confirm = "Split it?")]
async fn split(#[elicit(editable)] parts: u32) -> u32 {
    100 / parts
}

#[elicit(tool, task, confirm = "Migrate?")]
async fn migrate(
    #[elicit(default = 30)] seconds: u64,
    #[elicit(context)] office: &Office,
    interview: &Interview,
) -> Result<String, ToolError> {
    office.write("copied");
    sleep(Duration::from_secs(seconds)).await;
    let name = String::elicit_with(interview, "Under which name?").await?;
    interview.confirm("Switch over?").await?;
    sleep(Duration::from_secs(seconds)).await;
    office.write("switched");
    Ok(name)
}

#[elicit(tool)]
async fn invite(
    guests: usize,
    #[elicit(context)] office: &Office,
    interview: &Interview,
) -> Result<Vec<String>, ElicitError> {
    let mut names = Vec::new();
    for number in 1..=guests {
        office.write(format!("row {number}"));
        names.push(String::elicit_with(interview, &format!("Guest {number}?")).await?);
    }
    Ok(names)
}

#[elicit(tool, destructive, confirm = "Begin the purge?")]
async fn purge(#[elicit(context)] office: &Office, interview: &Interview) -> Result<(), ToolError> {
    office.write("marked");
    if let Err(error) = interview.confirm("Delete what is marked?").await {
        office.write(format!("unmarked, since {error}"));
        return Err(error.into());
    }
    office.write("deleted");
    Ok(())
}

#[elicit(tool)]
async fn tidy(interview: &Interview) -> Result<&'static str, ToolError> {
    if interview.confirm("Delete the logs?").await.is_ok() {
        return Ok("deleted");
    }
    let archived = interview.confirm("Archive them instead?").await;
    archived.map_err(|_| "The disk is still full.")?;
    Ok("archived")
}

pub struct Draft(Vec<String>);

#[elicit(tool)]
fn draft() -> Handle<Draft> {
    Handle::new(Draft(Vec::new()))
}

#[elicit(tool)]
async fn dictate(
    #[elicit(handle)] draft: &mut Draft,
    interview: &Interview,
) -> Result<usize, ElicitError> {
    draft.0.push("heading".to_owned());
    draft.0.push(String::elicit_with(interview, "Then?").await?);
    Ok(draft.0.len())
}

#[elicit(tool)]
async fn count(#[elicit(take)] draft: Draft) -> usize {
    draft.0.len()
}
