//! The options that a type and a field both take, and the rules among them.

use super::{Check, Extra, Field, Format, Range, RangeRule, RuleList, Rules, Shape};

impl Rules {
    /// Bounds a number.
    pub const fn range(mut self, range: fn() -> Range) -> Self {
        self.range = Some(RangeRule::Declared(range));
        self
    }

    /// Sets the fewest characters of a text, or items of a collection.
    pub const fn min_len(mut self, min: usize) -> Self {
        self.min_len = min;
        self
    }

    /// Sets the most characters of a text, or items of a collection.
    pub const fn max_len(mut self, max: usize) -> Self {
        self.max_len = Some(max);
        self
    }

    /// Sets the most bytes of a text, or items of a collection.
    pub const fn max_bytes(mut self, max: usize) -> Self {
        self.extra = Some(Extra::MaxBytes(max));
        self.max_len(max)
    }

    /// Requires a text to match a regular expression, which is not anchored.
    pub const fn pattern(mut self, pattern: &'static str) -> Self {
        self.pattern = Some(pattern);
        self
    }

    /// Requires a text to have a well-known format.
    pub const fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Sets the rules for each item of a list.
    pub const fn items(mut self, rules: &'static [fn() -> Self]) -> Self {
        self.extra = Some(Extra::Items(RuleList::Declared(rules)));
        self
    }
}

macro_rules! setters {
    ($($owner:ident),*) => {$(impl $owner {
        /// Sets the words that ask for the value.
        pub const fn prompt(mut self, prompt: &'static str) -> Self {
            self.prompts.plain = Some(prompt);
            self
        }

        /// Sets other prompts, as pairs of a style and its words.
        pub const fn styles(mut self, prompts: &'static [(&'static str, &'static str)]) -> Self {
            self.prompts.styled = prompts;
            self
        }

        /// Sets the fewest characters of a text, or items of a collection.
        pub const fn min_len(mut self, min: usize) -> Self {
            self.rules = self.rules.min_len(min);
            self
        }

        /// Sets the most characters of a text, or items of a collection.
        pub const fn max_len(mut self, max: usize) -> Self {
            self.rules = self.rules.max_len(max);
            self
        }

        /// Requires a text to match a regular expression, which is not anchored.
        pub const fn pattern(mut self, pattern: &'static str) -> Self {
            self.rules = self.rules.pattern(pattern);
            self
        }

        /// Sets the words that a person sees in place of the pattern.
        pub const fn hint(mut self, hint: &'static str) -> Self {
            self.prompts.hint = Some(hint);
            self
        }

        /// Requires a text to have a well-known format.
        pub const fn format(mut self, format: Format) -> Self {
            self.rules = self.rules.format(format);
            self
        }

        /// Adds a check of the whole value.
        pub const fn check(mut self, check: Check) -> Self {
            self.rules.check = Some(check);
            self
        }

        /// Says that the check calls the author's `validate` function.
        #[doc(hidden)]
        pub const fn validated(mut self) -> Self {
            self.rules.is_validated = true;
            self
        }
    })*};
}

setters!(Shape, Field);
