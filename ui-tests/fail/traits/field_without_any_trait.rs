use elicit_runtime::elicit;

pub struct Backup;

#[elicit]
pub struct Settings {
    #[serde(default)]
    pub backups: Vec<Backup>,
}

#[elicit(tool)]
fn configure(#[elicit(ask)] _settings: Settings) {}

fn main() {}
