//! A tool whose argument clients repeat in an HTTP header, for a proxy to route by.

use elicit_runtime::elicit;

/// Where to look.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[schemars(extend("x-mcp-header" = "Region"))]
struct Region(String);

/// Give the region back.
#[elicit(tool, read_only)]
fn test_custom_headers(region: Region) -> String {
    region.0
}
