use elicit_runtime::elicit;

#[derive(serde::Serialize, serde::Deserialize)]
struct Backup;

#[elicit]
struct Settings {
    backup: Backup,
}

fn main() {}
