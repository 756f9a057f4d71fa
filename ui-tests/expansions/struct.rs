/// How the project runs.
#[elicit]
#[derive(Debug, Clone)]
pub struct Settings {
    /// How many replicas?
    #[elicit(range = 1..=16, default = 2)]
    pub replicas: u8,
    #[elicit(len = 1..=40, pattern = "^[a-z][a-z0-9-]*$")]
    pub host: String,
    pub plan: Plan,
    pub backup: Option<Backup>,
    pub routes: Vec<Route>,
    pub public: bool,
}
