//! semver's types as tools, whose calls are recovered as a program that needs semver alone.

use elicit_runtime::{Recorder, Server, elicit};

/// A version, such as 1.2.3-beta.1.
#[elicit(newtype, forward(eq, ord, display, from_str))]
struct Version(semver::Version);

/// A requirement, such as >=1.2, <2.
#[elicit(newtype, forward(display, from_str))]
struct VersionReq(semver::VersionReq);

/// How one version compares with another.
#[elicit(remote = std::cmp::Ordering)]
enum Ordering {
    Less,
    Equal,
    Greater,
}

/// A version in parts.
#[elicit(remote = semver::Version, try_build = Parts::build, input_only)]
#[elicit(
    emit = "semver::Version {{ pre: {pre}.parse()?, ..semver::Version::new({major}, {minor}, {patch}) }}"
)]
struct Parts {
    major: u64,
    minor: u64,
    patch: u64,
    /// What follows the dash, such as beta.1.
    #[elicit(default)]
    pre: String,
}

impl Parts {
    fn build(self) -> Result<semver::Version, semver::Error> {
        Ok(semver::Version {
            pre: self.pre.parse()?,
            ..semver::Version::new(self.major, self.minor, self.patch)
        })
    }
}

#[elicit(methods = "req", path = semver::VersionReq, read_only)]
impl VersionReq {
    /// Tell whether a version meets the requirement.
    pub fn matches(&self, version: &Version) -> bool {
        self.0.matches(version)
    }
}

/// Make the version of a release.
#[elicit(tool, read_only, with = Version, path = semver::Version::new)]
fn release(major: u64, minor: u64, patch: u64) -> semver::Version {
    semver::Version::new(major, minor, patch)
}

/// Compare two versions, leaving out their build metadata.
#[elicit(tool, read_only, with = Ordering, path = semver::Version::cmp_precedence)]
fn precedence(
    #[elicit(with = Parts)] left: &semver::Version,
    #[elicit(with = Version)] right: &semver::Version,
) -> std::cmp::Ordering {
    left.cmp_precedence(right)
}

#[elicit(factory = std::str::FromStr, read_only)]
trait Parsing {
    /// Check a text, and give its usual spelling.
    #[elicit(name = "parse")]
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

#[elicit(factory = Ord, type_map(std::cmp::Ordering => Ordering), read_only)]
trait Comparing {
    /// Compare it with another.
    fn cmp(&self, other: &Self) -> std::cmp::Ordering;
    /// Give the later of the two.
    fn max(self, other: Self) -> Self;
}

#[tokio::main]
async fn main() -> Result<(), elicit_runtime::Error> {
    Server::new("semver")
        .module(module_path!())
        .plugin(Parsing::of::<Version>("version"))
        .plugin(Parsing::of::<VersionReq>("req"))
        .plugin(Comparing::of::<Version>("version"))
        .plugin(Recorder::new())
        .serve_stdio()
        .await
}
