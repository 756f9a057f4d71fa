//! Types that use serde's and schemars' attributes as servers on rmcp do, each declared three times.
//!
//! In `plain`, `derived` and `annotated`, every case has a tool that takes and returns `value`.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use elicit_runtime::{Elicit, elicit};
use regex_lite::Regex;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arguments::readers::*;

const MAX_PAGE: u32 = 50;
const OWNER: &str = "The repository's owner";
static SLUG: LazyLock<Regex> = LazyLock::new(|| Regex::new("^[a-z-]+$").unwrap());

fn twenty() -> u32 {
    20
}

fn some_ten() -> Option<u8> {
    Some(10)
}

fn colour(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "string", "pattern": "^#[0-9a-f]{6}$"})
}

fn filter(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "object",
        "properties": {"field": {"type": "string"}, "depth": {"type": "integer", "maximum": 5}},
        "required": ["field"],
    })
}

fn at_most_three(schema: &mut Schema) {
    schema.insert("maxItems".to_owned(), 3.into());
}

/// A type of another crate, which has no schema.
#[derive(Debug, Serialize, Deserialize)]
struct ObjectId(String);

#[derive(Deserialize, JsonSchema)]
struct RawSpan {
    #[schemars(range(max = 100))]
    start: u32,
    end: u32,
}

/// What a tool got, with the fields that serde does not write.
#[derive(Serialize, JsonSchema)]
struct Seen<T> {
    debug: String,
    value: T,
}

macro_rules! corpus {
    (types $types:tt impls $impls:tt cases { $($tool:ident: $ty:ty = $sample:tt;)* }) => {
        corpus!(@module plain [derive(Serialize, Deserialize, JsonSchema)] $types $impls $($tool: $ty;)*);
        corpus!(@module derived [derive(Serialize, Deserialize, JsonSchema, Elicit)] $types $impls $($tool: $ty;)*);
        corpus!(@module annotated [elicit] $types $impls $($tool: $ty;)*);

        /// Each tool, with a value that it accepts.
        pub(crate) fn cases() -> Vec<(&'static str, Value)> {
            vec![$((stringify!($tool), json!($sample))),*]
        }
    };
    (@module $name:ident [$attribute:meta] { $($type:item)* } { $($impl:item)* } $($tool:ident: $ty:ty;)*) => {
        pub(crate) mod $name {
            use super::*;

            pub(crate) const MODULE: &str = module_path!();

            $(#[$attribute] #[derive(Debug)] $type)*
            $($impl)*
            $(#[elicit(tool)] fn $tool(value: $ty) -> Seen<$ty> {
                Seen { debug: format!("{value:?}"), value }
            })*

            /// The result of a tool for a value that serde alone has read, past any advertised rule.
            pub(crate) fn result(tool: &str, value: &Value) -> Option<Value> {
                match tool {
                    $(stringify!($tool) => Some(json!($tool(<$ty>::deserialize(value).ok()?))),)*
                    _ => None,
                }
            }
        }
    };
}

corpus! {
    types {
        struct Search {
            #[schemars(description = "What to look for", length(min = 1, max = 12))]
            query: String,
            /// How many results.
            #[serde(default = "twenty")]
            #[schemars(title = "Page size", range(min = 1, max = MAX_PAGE))]
            limit: u32,
            #[schemars(range(min = 0))]
            offset: Option<i64>,
        }

        #[schemars(rename = "RepositoryRef", title = "Repository", description = "Where to look")]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        #[schemars(rename_all = "camelCase")]
        struct Repository {
            #[schemars(description = OWNER, regex(pattern = r"^[a-z]+$"))]
            owner_name: String,
            #[schemars(description = format!("At most {MAX_PAGE} letters"), pattern(r"^\w+$"))]
            repo_name: Option<String>,
        }

        struct Sampling {
            #[schemars(range(min = 0, max = 2))]
            temperature: f64,
            #[schemars(range(min = 0.1, max = 0.9))]
            top_p: Option<f32>,
            #[schemars(range(min = -5, max = 5))]
            bias: i8,
        }

        struct Contact {
            #[schemars(email)]
            email: String,
            #[schemars(url)]
            site: Option<String>,
            #[schemars(ipv4)]
            address: Option<String>,
            #[schemars(contains(pattern = "a.b"))]
            note: Option<String>,
        }

        struct Labels {
            #[schemars(length(min = 1, max = 3), inner(length(max = 5), regex(pattern = "^[a-z]*$")))]
            names: Vec<String>,
            #[schemars(inner(range(min = 1, max = 100)))]
            weights: Option<Vec<u16>>,
            #[schemars(inner(inner(range(max = 9))))]
            grid: Vec<Vec<u8>>,
        }

        struct Required {
            #[schemars(required)]
            id: Option<u32>,
            #[validate(required, length(equal = 2))]
            country: Option<String>,
        }

        struct SignUp {
            #[validate(email(message = "not an address"))]
            email: String,
            #[validate(range(min = 18, max = "MAX_PAGE", message = "too young"))]
            age: u8,
            #[validate(regex(path = *SLUG), length(min = 3))]
            handle: String,
            #[validate(contains(pattern = "b"))]
            motto: Option<String>,
        }

        struct Guarded {
            #[garde(ascii, length(min = 1, max = 5))]
            name: String,
            #[garde(range(min = 1, max = 10))]
            count: u32,
            #[garde(inner(pattern("^[a-z]+$")))]
            tags: Vec<String>,
            #[garde(skip)]
            free: bool,
        }

        struct Substituted {
            #[schemars(with = "String", length(min = 3))]
            id: String,
            #[schemars(with = "Option<String>")]
            path: Option<PathBuf>,
            #[schemars(with = "String")]
            host: IpAddr,
            #[schemars(with = "Guarded")]
            raw: Value,
        }

        struct Styled {
            /// The background.
            #[schemars(schema_with = "colour")]
            background: String,
            #[schemars(schema_with = "filter")]
            filter: Value,
        }

        #[schemars(example = json!({"order": "asc"}), extend("x-group" = "lists"))]
        struct Extended {
            #[schemars(extend("enum" = ["asc", "desc"]), example = &"asc")]
            order: String,
            #[schemars(extend("format" = "date", "x-widget" = {"kind": "calendar"}))]
            since: Option<String>,
            #[schemars(extend("exclusiveMinimum" = 0))]
            scale: Option<f64>,
            #[serde(default)]
            #[schemars(transform = at_most_three)]
            keys: Vec<u8>,
        }

        struct Hidden {
            name: String,
            #[serde(default)]
            #[schemars(skip)]
            admin: bool,
            #[serde(skip)]
            cache: u8,
        }

        struct Defaults {
            #[schemars(default = "some_ten")]
            depth: Option<u8>,
            #[serde(default)]
            #[schemars(range(min = 1))]
            page: u32,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            ids: Vec<u8>,
        }

        struct Renamed {
            #[serde(rename = "type")]
            #[schemars(rename = "type")]
            kind: String,
            #[serde(alias = "q")]
            #[schemars(rename = "q")]
            query: String,
            #[serde(rename(serialize = "max_out", deserialize = "max"))]
            most: u8,
        }

        struct Lenient {
            #[serde(deserialize_with = "number_or_text")]
            #[schemars(range(max = 100))]
            number: u32,
            #[serde(default, deserialize_with = "blank_as_none")]
            branch: Option<String>,
        }

        struct Lists {
            #[serde(default, deserialize_with = "comma_separated")]
            #[schemars(length(max = 2))]
            tags: Vec<String>,
            #[serde(default, deserialize_with = "null_as_default")]
            ids: Vec<u8>,
        }

        struct Patch {
            #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
            assignee: Option<Option<String>>,
        }

        #[derive(Default)]
        #[serde(default)]
        struct Quota {
            #[serde(deserialize_with = "kibibytes")]
            size: u64,
            #[serde(skip_deserializing)]
            used: u64,
        }

        struct Account {
            #[serde(default = "small_quota")]
            quota: Quota,
            name: String,
        }

        struct Timeouts {
            #[serde(with = "seconds")]
            #[schemars(with = "u64", range(min = 1, max = 60))]
            connect: Duration,
        }

        struct Foreign {
            #[serde(deserialize_with = "Deserialize::deserialize")]
            #[schemars(with = "String", length(equal = 3))]
            id: ObjectId,
            #[serde(serialize_with = "capped")]
            serial: u64,
        }

        struct Login {
            user: String,
            #[serde(skip_serializing)]
            password: String,
            #[serde(skip_deserializing)]
            session: u32,
        }

        #[serde(rename_all = "snake_case")]
        enum State {
            #[schemars(title = "Still open", description = "Nobody has closed it")]
            Open,
            Closed,
            #[serde(other)]
            Unknown,
        }

        #[serde(tag = "type", rename_all = "snake_case")]
        enum Event {
            Push { #[schemars(length(min = 1))] branch: String },
            #[serde(skip_deserializing)]
            Internal,
            #[serde(other)]
            Ignored,
        }

        #[serde(tag = "kind", content = "data")]
        enum Command {
            Resize(#[schemars(range(min = 1, max = 16))] u8),
            #[schemars(skip)]
            Debug,
            Stop,
        }

        #[serde(untagged)]
        enum Target {
            Number { #[schemars(range(min = 1))] number: u32 },
            Name { #[schemars(length(min = 2))] name: String },
        }

        #[serde(try_from = "RawSpan")]
        struct Span {
            start: u32,
            len: u32,
        }

        #[serde(try_from = "String")]
        #[schemars(extend("maxLength" = 5))]
        struct Branch(String);

        #[serde(transparent)]
        struct Percent(#[schemars(range(max = 100))] u8);

        struct Nested {
            #[serde(flatten)]
            search: Search,
            #[schemars(length(min = 1, max = 2))]
            repositories: Vec<Repository>,
            shares: BTreeMap<String, Percent>,
        }

        struct Tree {
            #[schemars(length(max = 5))]
            name: String,
            #[serde(default, deserialize_with = "null_as_default")]
            #[schemars(length(max = 2))]
            children: Vec<Tree>,
        }

        struct Page<T> {
            #[schemars(length(max = 2))]
            items: Vec<T>,
        }
    }

    impls {
        // Only `Debug` reads these, which the compiler does not count.
        const _: fn(Hidden, Login) -> (u8, String, Event) =
            |hidden, login| (hidden.cache, login.password, Event::Internal);

        fn small_quota() -> Quota {
            Quota { size: 2048, used: 1 }
        }

        impl TryFrom<RawSpan> for Span {
            type Error = &'static str;

            fn try_from(RawSpan { start, end }: RawSpan) -> Result<Self, &'static str> {
                Ok(Self { start, len: end.checked_sub(start).ok_or("it ends before it starts")? })
            }
        }

        impl TryFrom<String> for Branch {
            type Error = &'static str;

            fn try_from(name: String) -> Result<Self, &'static str> {
                if name.contains('.') { Err("a branch has no dots") } else { Ok(Self(name)) }
            }
        }
    }

    cases {
        search: Search = {"query": "rust", "limit": 5, "offset": 0};
        repository: Repository = {"ownerName": "ada", "repoName": "engine"};
        sampling: Sampling = {"temperature": 0.5, "top_p": 0.9, "bias": 0};
        contact: Contact = {"email": "ada@example.com", "site": "https://example.com/", "address": "192.0.2.1", "note": "a.b"};
        labels: Labels = {"names": ["bug"], "weights": [1, 100], "grid": [[1, 9]]};
        required: Required = {"id": 1, "country": "no"};
        sign_up: SignUp = {"email": "ada@example.com", "age": 36, "handle": "ada", "motto": "be"};
        guarded: Guarded = {"name": "ada", "count": 1, "tags": ["x"], "free": true};
        substituted: Substituted = {"id": "abc", "path": "src", "host": "192.0.2.1", "raw": {"name": "a", "count": 1, "tags": [], "free": true}};
        styled: Styled = {"background": "#00ff00", "filter": {"field": "name", "depth": 1}};
        extended: Extended = {"order": "asc", "since": "2026-03-04", "scale": 0.5, "keys": [1, 2]};
        hidden: Hidden = {"name": "ada"};
        defaults: Defaults = {"depth": 1, "page": 1, "ids": [1]};
        renamed: Renamed = {"type": "a", "q": "b", "max": 1};
        lenient: Lenient = {"number": 7, "branch": "main"};
        lists: Lists = {"tags": ["a"], "ids": [1]};
        patch: Patch = {"assignee": "ada"};
        account: Account = {"quota": {"size": 4}, "name": "ada"};
        timeouts: Timeouts = {"connect": 5};
        foreign: Foreign = {"id": "abc", "serial": 1};
        login: Login = {"user": "ada", "password": "swordfish"};
        states: Vec<State> = ["open", "closed"];
        event: Event = {"type": "push", "branch": "main"};
        commands: Vec<Command> = [{"kind": "Resize", "data": 2}, {"kind": "Stop"}];
        targets: Vec<Target> = [{"number": 1}, {"name": "ada"}];
        span: Span = {"start": 1, "end": 9};
        branch: Branch = "main";
        nested: Nested = {"query": "rust", "limit": 5, "repositories": [{"ownerName": "ada"}], "shares": {"ada": 50}};
        tree: Tree = {"name": "a", "children": [{"name": "b", "children": [{"name": "c"}]}]};
        page: Page<Percent> = {"items": [1, 100]};
    }
}
