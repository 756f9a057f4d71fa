//! The types of a lending library, which the server has before and after its port.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

pub type Shelf = Arc<Mutex<BTreeMap<u32, Book>>>;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Book {
    #[schemars(description = "As on the cover.", length(min = 1))]
    pub title: String,
    pub page_count: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(default)]
    pub state: State,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum State {
    #[default]
    Shelved,
    Lent {
        to: String,
        days: u8,
    },
}

#[derive(Deserialize, JsonSchema)]
pub struct Id {
    pub id: u32,
}

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    #[serde(deserialize_with = "lowercase")]
    pub query: String,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub struct Page {
    pub offset: usize,
    #[schemars(range(min = 1, max = 50))]
    pub limit: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self {
            offset: 0,
            limit: 2,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    pub titles: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Move {
    pub id: u32,
    #[serde(rename = "to")]
    pub state: State,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tag {
    pub ids: OneOrMany,
    pub tag: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum OneOrMany {
    One(u32),
    Many(Vec<u32>),
}

#[derive(Deserialize, JsonSchema)]
pub struct Fine {
    pub rate: f64,
    pub days_by_reader: BTreeMap<String, u8>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Note {
    pub r#type: String,
    pub data: serde_json::Value,
}

fn lowercase<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(String::deserialize(deserializer)?.to_lowercase())
}
