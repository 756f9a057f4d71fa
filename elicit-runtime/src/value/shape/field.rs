//! Describes a field of a type, or a parameter of a tool.

use serde_json::Value;

use super::{CustomReader, Fragment, Kind, Link, Prompts, Range, Rules, Shape};
use crate::value::traits::Elicitation;

/// A field, with the options that apply to it.
#[derive(Debug, Clone, Copy)]
pub struct Field {
    /// serde's name, or the position of an unnamed field.
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    /// Leads to the shape of the field's type.
    pub(crate) link: Link,
    pub(crate) title: Option<&'static str>,
    pub(crate) prompts: Prompts,
    pub(crate) rules: Rules,
    pub(crate) default: Option<fn() -> Value>,
    /// The field may be left out. Only serde knows its default, so elicit fills nothing in.
    pub(crate) omittable: bool,
    /// serde has the same `default`, so elicit can leave a missing field for serde to fill in.
    pub(crate) is_default_known_to_serde: bool,
    /// The default that a schema states, for a form to show.
    pub(crate) shown_default: Option<&'static Value>,
    pub(crate) reader: Option<CustomReader>,
    pub(crate) may_be_skipped: bool,
    pub(crate) flatten: bool,
    pub(crate) secret: bool,
    /// The field is a secret, and the `Serialize` of the type that has it leaves it out of a result.
    pub(crate) hides_itself: bool,
    pub(crate) code: Option<Fragment>,
    pub(crate) multiline: bool,
}

impl Field {
    pub(crate) const fn linked(name: &'static str, link: Link) -> Self {
        Self {
            name,
            aliases: &[],
            link,
            title: None,
            prompts: Prompts::NONE,
            rules: Rules::NONE,
            default: None,
            omittable: false,
            is_default_known_to_serde: false,
            shown_default: None,
            reader: None,
            may_be_skipped: false,
            flatten: false,
            secret: false,
            hides_itself: false,
            code: None,
            multiline: false,
        }
    }

    /// A field of type `T`, under serde's name for it. An unnamed field goes by its position.
    pub const fn new<T: Elicitation>(name: &'static str) -> Self {
        Self::linked(name, Link::to::<T>())
    }

    /// Sets the other names under which the field is read.
    pub const fn aliases(mut self, aliases: &'static [&'static str]) -> Self {
        self.aliases = aliases;
        self
    }

    /// Sets the field's label in a form.
    pub const fn title(mut self, title: &'static str) -> Self {
        self.title = Some(title);
        self
    }

    /// Bounds a number.
    pub const fn range(mut self, range: fn() -> Range) -> Self {
        self.rules = self.rules.range(range);
        self
    }

    /// Sets the value to use when none is given. The function returns it as serde would write it.
    pub const fn default(mut self, default: fn() -> Value) -> Self {
        self.default = Some(default);
        self
    }

    /// Says that serde may leave the field out when it writes, as with `skip_serializing_if`.
    #[doc(hidden)]
    pub const fn may_be_skipped(mut self) -> Self {
        self.may_be_skipped = true;
        self
    }

    /// Marks the field as `#[serde(flatten)]`.
    pub const fn flatten(mut self) -> Self {
        self.flatten = true;
        self
    }

    /// Keeps the field out of MCP forms, results, messages and emitted code.
    pub const fn secret(mut self) -> Self {
        self.secret = true;
        self
    }

    /// Says that the `Serialize` which `#[elicit]` wrote leaves this secret out of a result.
    #[doc(hidden)]
    pub const fn hides_itself(mut self) -> Self {
        self.hides_itself = true;
        self
    }

    /// Gives the text an area of several lines, in a card or on a page.
    pub const fn multiline(mut self) -> Self {
        self.multiline = true;
        self
    }

    /// Whether [`multiline`](Self::multiline) was called.
    #[doc(hidden)]
    pub const fn is_multiline(&self) -> bool {
        self.multiline
    }

    /// Records that the field holds Rust code. Its [`check`](Self::check) does the parsing.
    pub const fn code(mut self, kind: Fragment) -> Self {
        self.code = Some(kind);
        self
    }

    pub(crate) fn is_required(&self) -> bool {
        !self.omittable && self.default.is_none() && !matches!(self.shape().core(), Kind::Option(_))
    }

    pub(crate) fn shape(&self) -> &'static Shape {
        self.link.get()
    }

    /// Whether it is a secret, or its type holds one.
    pub(crate) fn holds_secret(&self) -> bool {
        self.secret || self.shape().find_secret().is_some()
    }
}
