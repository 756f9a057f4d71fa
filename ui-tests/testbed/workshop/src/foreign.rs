//! Another crate's types, behind wrappers and mirrors.

use elicit_runtime::elicit;

/// What follows a version's dash.
#[elicit(newtype, forward(display, from_str))]
#[derive(Debug)]
pub struct Prerelease(versions::Prerelease);

/// A version, with a default that the original lacks.
#[elicit(newtype, forward(display, from_str))]
#[derive(Debug, PartialEq)]
pub struct Version(versions::Version);

impl Default for Version {
    fn default() -> Self {
        Self(versions::Version::new(0, 1, 0))
    }
}

/// One bound of a requirement.
#[elicit(remote = versions::Comparator)]
#[derive(Debug)]
pub struct Comparator {
    /// How it compares.
    #[elicit(with = Op)]
    pub op: versions::Op,
    /// The first number.
    pub major: u64,
    /// The second.
    pub minor: Option<u64>,
    /// The third.
    pub patch: Option<u64>,
    /// The rest.
    #[elicit(with = Prerelease)]
    pub pre: versions::Prerelease,
}

/// How a bound compares.
#[elicit(remote = versions::Op, non_exhaustive)]
#[derive(Debug)]
pub enum Op {
    /// `>`
    Greater,
    /// `<`
    Less,
}

#[elicit(methods = "comparator", path = versions::Comparator)]
impl Comparator {
    /// Read one.
    pub fn parse(text: &str) -> Result<Self, versions::Error> {
        versions::Comparator::parse(text).map(Self::from)
    }

    /// Tell whether a version is within it.
    #[elicit(path = crate::foreign::Comparator::admits)]
    pub fn admits(self, version: Version) -> bool {
        versions::Comparator::from(self).matches(&version)
    }
}

/// Tell whether a version is within a bound.
#[elicit(tool, path = versions::Comparator::matches)]
fn within(#[elicit(with = Comparator)] bound: &versions::Comparator, version: &Version) -> bool {
    bound.matches(version)
}

/// Give the later version, if there is any.
#[elicit(tool, path = std::cmp::max)]
fn later(left: Option<Version>, right: Option<Version>) -> Option<Version> {
    let [left, right] = [left, right].map(|version| version.map(Version::into_inner));
    left.max(right).map(Version)
}

/// A builder without getters, and without `Clone`.
#[elicit(remote = std::thread::Builder, try_build = Thread::build, input_only)]
#[derive(Debug)]
pub struct Thread {
    /// What it is called.
    pub name: String,
}

impl Thread {
    fn build(self) -> Result<std::thread::Builder, &'static str> {
        if self.name.contains('\0') {
            return Err("a thread's name has no NUL");
        }
        Ok(std::thread::Builder::new().name(self.name))
    }
}

/// Start a thread, and give the version that it is named after.
#[elicit(tool, with = Option<Version>)]
pub fn spawn(
    wanted: bool,
    #[elicit(ask, when = *wanted, with = Thread)] thread: Option<std::thread::Builder>,
) -> std::io::Result<Option<versions::Version>> {
    let name = || std::thread::current().name()?.parse().ok();
    let started = thread.map(|thread| thread.spawn(name)).transpose()?;
    Ok(started.and_then(|thread| thread.join().ok()?))
}
