//! Which databases a caller may open.

use std::io;
use std::path::{Path, PathBuf};

use elicit_runtime::ToolError;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use url::Url;

/// The SQL plugin, and what its operator allows.
pub struct Sql {
    /// Canonical.
    directory: PathBuf,
    postgres: Option<Url>,
}

/// A database that may be opened.
pub(crate) enum Target {
    /// With the URL that opens the same database from the working directory.
    Sqlite(SqliteConnectOptions, String),
    /// With its URL, unless that holds a password.
    Postgres(PgConnectOptions, Option<String>),
}

const MEMORY: &str = "sqlite::memory:";

impl Sql {
    /// Allows SQLite in memory, and in files under `directory`.
    pub fn within(directory: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self {
            directory: directory.as_ref().canonicalize()?,
            postgres: None,
        })
    }

    /// Also allows one PostgreSQL URL. Callers may leave its password out.
    pub fn allow_postgres(self, url: &str) -> Result<Self, &'static str> {
        let url = Url::parse(url)
            .ok()
            .filter(|url| matches!(url.scheme(), "postgres" | "postgresql"));
        let url = url.ok_or("the PostgreSQL URL must be like postgres://user@host/database")?;
        Ok(Self {
            postgres: Some(url),
            ..self
        })
    }

    pub(crate) fn admit(&self, url: &str) -> Result<Target, ToolError> {
        if let Some(rest) = url.strip_prefix("sqlite:") {
            return self.sqlite(rest.trim_start_matches("//"));
        }
        let asked = Url::parse(url).ok();
        let is_asked = |allowed: &&Url| {
            [(*allowed).clone(), public(allowed)]
                .map(Some)
                .contains(&asked)
        };
        // The message repeats neither URL, since both may hold passwords.
        let allowed = self.postgres.as_ref().filter(is_asked).ok_or(
            "This URL is not allowed. Use `sqlite::memory:`, a file such as `sqlite://shop.db`, \
             or the PostgreSQL URL that the operator has put in ALLOW_POSTGRES.",
        )?;
        let shown = (public(allowed) == *allowed).then(|| allowed.to_string());
        Ok(Target::Postgres(allowed.as_str().parse()?, shown))
    }

    fn sqlite(&self, location: &str) -> Result<Target, ToolError> {
        let (path, query) = location.split_once('?').unwrap_or((location, "mode=rwc"));
        if !["mode=ro", "mode=rw", "mode=rwc", "mode=memory"].contains(&query) {
            return Err(
                "A SQLite URL may have one parameter: `mode=ro`, `rw`, `rwc` or `memory`.".into(),
            );
        }
        // A named memory database would be shared with every caller who knew its name.
        if path == ":memory:" || query == "mode=memory" {
            return Ok(Target::Sqlite(MEMORY.parse()?, MEMORY.to_owned()));
        }
        let url = format!("sqlite://{path}?{query}");
        let options: SqliteConnectOptions = url.parse()?;
        let file = self.confine(options.get_filename()).ok_or(
            "A SQLite database must be a file in an existing directory under the server's working \
             directory, named by a plain path and not a `file:` URI.",
        )?;
        Ok(Target::Sqlite(options.filename(file), url))
    }

    /// The real path of a file, with every link and `..` resolved, if that is inside.
    fn confine(&self, written: &Path) -> Option<PathBuf> {
        if written.to_str()?.starts_with("file:") {
            return None;
        }
        let path = self.directory.join(written);
        let real = match path.symlink_metadata() {
            // A link to nowhere fails here. SQLite would create its target.
            Ok(_) => path.canonicalize().ok().filter(|real| real.is_file())?,
            Err(_) => path.parent()?.canonicalize().ok()?.join(path.file_name()?),
        };
        // A name with a trailing slash hides a link from the test above.
        (real.starts_with(&self.directory) && !real.is_symlink()).then_some(real)
    }
}

/// The URL without its password, in either place where one can be.
fn public(url: &Url) -> Url {
    let mut public = url.clone();
    _ = public.set_password(None);
    if url.query_pairs().any(|(key, _)| key == "password") {
        let rest: Vec<_> = url
            .query_pairs()
            .filter(|(key, _)| key != "password")
            .collect();
        public.set_query(None);
        if !rest.is_empty() {
            public.query_pairs_mut().extend_pairs(rest);
        }
    }
    public
}
