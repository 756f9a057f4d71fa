#[elicit(remote = clap::ColorChoice)]
pub enum ColorChoice {
    Auto,
    Always,
    Never,
}
