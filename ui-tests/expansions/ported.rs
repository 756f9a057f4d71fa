#[elicit]
struct Search {
    #[schemars(description = "What to look for", length(min = 1))]
    query: String,
    #[serde(default, deserialize_with = "number_or_text")]
    #[validate(range(max = MAX_PAGE))]
    limit: u32,
    #[elicit(from_schema)]
    budget: Decimal,
}
