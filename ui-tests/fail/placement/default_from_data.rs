use elicit_runtime::elicit;

async fn load(id: &str) -> Result<u8, String> {
    id.parse().map_err(|_| id.to_owned())
}

#[elicit(tool)]
async fn edit(id: String, #[elicit(ask, default = load(id).await?)] _replicas: u8) {
    _ = load(&id).await;
}

fn main() {}
