//! Serves the SQL tools over stdio or HTTP, or turns a saved log into a project.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::{env, fs};

use elicit_runtime::{Recorder, Recording};
use example_sqlx::Sql;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut sql = Sql::within(env::current_dir()?)?;
    if let Ok(url) = env::var("ALLOW_POSTGRES") {
        sql = sql.allow_postgres(&url)?;
    }
    let recorder = env::var_os("SAVE_LOGS_IN")
        .into_iter()
        .fold(Recorder::new(), Recorder::save_in);
    let server = sql.server(recorder);

    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["stdio"] => Ok(server.serve_stdio().await?),
        ["http", address] => Ok(server.random_key().serve_http(address).await?),
        ["recover", log, directory] => recover(log, directory.as_ref()),
        _ => {
            eprintln!("usage: example-sqlx stdio | http ADDR | recover LOG DIRECTORY");
            std::process::exit(2)
        }
    }
}

/// Writes the project for a log, over no existing file.
fn recover(log: &str, directory: &Path) -> Result<(), Box<dyn Error>> {
    let recording = Recording::read(fs::read(log).map_err(|error| format!("{log}: {error}"))?)?;
    if let Some(line) = recording.torn_line() {
        eprintln!("line {line} of {log} was cut short, so its call is left out");
    }
    let project = recording.project("recovered")?;
    let files = [
        ("Cargo.toml", project.cargo_toml),
        ("src/main.rs", project.main_rs),
    ];
    if let Some(taken) = files
        .iter()
        .map(|(name, _)| directory.join(name))
        .find(|path| path.exists())
    {
        return Err(format!("{} exists; choose a new directory", taken.display()).into());
    }
    fs::create_dir_all(directory.join("src"))?;
    for (name, text) in files {
        fs::File::create_new(directory.join(name))?.write_all(text.as_bytes())?;
    }
    Ok(())
}
