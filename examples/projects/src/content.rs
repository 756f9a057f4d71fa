//! A prompt and two resources. They take their parameters as the tools do.

use elicit_runtime::{ToolError, elicit};

use crate::settings::{Name, Settings, Stage};
use crate::store::Account;

#[elicit]
enum Readers {
    Customers,
    Developers,
}

/// Announce a project's release. The user is asked who will read it.
#[elicit(prompt, read_only, scopes = "projects:read")]
fn announce_release(
    #[elicit(context)] account: &Account,
    #[elicit(complete = account.read()?.projects.into_keys())] name: Name,
    stage: Stage,
    #[elicit(load = release(account, name, *stage)?)] release: String,
    #[elicit(ask, prompt = "Who will read about {release}?")] readers: Readers,
) -> String {
    let manner = match readers {
        Readers::Customers => "Say what they gain, in plain words.",
        Readers::Developers => "List what has changed, and what they must do.",
    };
    format!("Announce release {release} of {name}. {manner}")
}

fn release(account: &Account, name: &Name, stage: Stage) -> Result<String, ToolError> {
    let release = account.read()?.project(name)?.releases.remove(&stage);
    Ok(release.ok_or("Nothing is deployed there yet. See deploy_project.")?)
}

/// How a project runs.
#[elicit(
    resource = "project://{name}/settings",
    mime = "application/json",
    read_only,
    scopes = "projects:read"
)]
fn project_settings(
    #[elicit(context)] account: &Account,
    #[elicit(complete = account.read()?.projects.into_keys())] name: Name,
) -> Result<Option<Settings>, ToolError> {
    let project = account.read()?.projects.remove(&name);
    Ok(project.map(|project| project.settings))
}

/// The names of a project's secrets, without their values. The user confirms each read.
#[elicit(
    resource = "project://{name}/secrets",
    read_only,
    scopes = "projects:read",
    confirm = "Show which secrets {name} has?"
)]
fn secret_names(
    #[elicit(context)] account: &Account,
    #[elicit(complete = account.read()?.projects.into_keys())] name: Name,
) -> Result<Option<Vec<Name>>, ToolError> {
    let project = account.read()?.projects.remove(&name);
    Ok(project.map(|project| project.secrets.into_keys().collect()))
}
