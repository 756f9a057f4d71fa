#[elicit]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    Free,
    #[elicit(label = "Pro, $25 a month")]
    Pro,
}
