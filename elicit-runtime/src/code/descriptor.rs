//! The four tools of a configuration whose worth is the code that it stands for.

use std::any::type_name;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::call::handle::{Handle, Handles};
use crate::call::tool::{Plugin, Tool, Toolset};
use crate::code::emitted::Emitted;
use crate::code::recovery::{EmitCode, Invocation};
use crate::complete::ElicitComplete;
use crate::elicit;
use crate::error::ToolError;
use crate::value::literal::Code;
use crate::value::shape::Kind;

/// A type with the tools `NAME__new`, `NAME__describe`, `NAME__emit` and `NAME__list`.
///
/// `#[elicit(descriptor = "…")]` implements this. [`Server::module`](crate::Server::module) finds
/// the tools, unless the type is generic.
///
/// ```
/// use elicit_runtime::{Descriptor, Plugin, Server, elicit};
///
/// /// How long to wait.
/// #[elicit(descriptor = "pause", emit = "std::time::Duration::from_millis({millis})")]
/// struct Pause {
///     millis: u64,
/// }
///
/// let server = Server::new("pauses").plugin(Pause::tools().lazy());
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a descriptor",
    note = "put `#[elicit(descriptor = \"name\")]` on the type"
)]
pub trait Descriptor: ElicitComplete {
    /// The prefix of the tools' names.
    const NAME: &'static str;

    /// The tools as a plugin, to rename, group or serve lazily.
    fn tools() -> Toolset {
        let mut tools = Descriptors::<Self>(PhantomData).into_toolset();
        let about = Self::SHAPE.prompts.plain;
        for tool in &mut tools.tools {
            specialize(tool, about, type_name::<Self>());
        }
        let tools = tools.named(Self::NAME);
        match about {
            Some(about) => tools.description(about),
            None => tools,
        }
    }
}

/// Puts the type's own words in a tool, and spreads its fields as the arguments of `new`.
fn specialize(tool: &mut Tool, about: Option<&str>, origin: &'static str) {
    tool.origin = origin;
    if tool.name() != "new" {
        return;
    }
    if let Some(about) = about
        && let Some(description) = &tool.description
    {
        tool.description = Some(format!("{about}\n\n{description}").into());
    }
    // A unit struct has no fields, so its `new` has no arguments.
    tool.params.retain_mut(|param| {
        param.field = param.field.flatten();
        !matches!(param.field.shape().kind, Kind::Unit)
    });
}

/// The tools of `T`, for `Server::module`.
pub fn descriptor_tools<T: Descriptor>() -> Vec<Tool> {
    T::tools().into_tools()
}

/// The plugin behind [`Descriptor::tools`].
pub struct Descriptors<T>(PhantomData<T>);

/// A descriptor beside its handle.
#[derive(Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Listed<T: ElicitComplete> {
    handle: String,
    #[serde(serialize_with = "contents")]
    #[schemars(schema_with = "crate::__private::json_schema::<T>")]
    descriptor: Handle<T>,
}

/// Writes a descriptor without its secrets. `Listed` has no shape, so the runtime would not find them.
fn contents<T: ElicitComplete, S: Serializer>(
    handle: &Handle<T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let json = crate::value::secret::to_public::<T>(handle, Some(T::SHAPE));
    json.map_err(serde::ser::Error::custom)?
        .serialize(serializer)
}

/// In a recovered program, the handle's variable holds what `__emit` would write.
impl<T: ElicitComplete> EmitCode for Descriptors<T> {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        Ok(call.value::<T>("descriptor")?.to_code_literal()?)
    }
}

#[elicit(plugin = "descriptor", emit = false)]
impl<T: ElicitComplete> Descriptors<T> {
    /// Keeps these settings on the server, and gives their handle. `__emit` writes them as Rust.
    #[elicit(name = "new", destructive = false, emit = Self)]
    pub async fn keep(&self, descriptor: T) -> Handle<T> {
        Handle::new(descriptor)
    }

    /// Show the settings behind a handle.
    #[elicit(read_only)]
    pub async fn describe<'a>(&self, #[elicit(handle)] handle: &'a T) -> &'a T {
        handle
    }

    /// Write the settings behind a handle as one Rust expression, with the crates that it needs.
    #[elicit(read_only)]
    pub fn emit(&self, #[elicit(handle)] handle: &T) -> Result<Emitted, ToolError> {
        Emitted::new(&handle.to_code_literal()?)
    }

    /// List your handles of this kind with their settings, oldest first.
    #[elicit(read_only)]
    pub async fn list(&self, all: Handles<T>) -> Vec<Listed<T>> {
        let listed = |handle| Listed {
            handle: Handle::id(&handle),
            descriptor: handle,
        };
        all.into_iter().map(listed).collect()
    }
}
