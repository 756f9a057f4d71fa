//! The options that a type and a field both take.

use super::{Check, Field, Format, Shape};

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
            self.rules.min_len = min;
            self
        }

        /// Sets the most characters of a text, or items of a collection.
        pub const fn max_len(mut self, max: usize) -> Self {
            self.rules.max_len = Some(max);
            self
        }

        /// Requires a text to match a regular expression, which is not anchored.
        pub const fn pattern(mut self, pattern: &'static str) -> Self {
            self.rules.pattern = Some(pattern);
            self
        }

        /// Sets the words that a person sees in place of the pattern.
        pub const fn hint(mut self, hint: &'static str) -> Self {
            self.prompts.hint = Some(hint);
            self
        }

        /// Requires a text to have a well-known format.
        pub const fn format(mut self, format: Format) -> Self {
            self.rules.format = Some(format);
            self
        }

        /// Adds a check of the whole value.
        pub const fn check(mut self, check: Check) -> Self {
            self.rules.check = Some(check);
            self
        }
    })*};
}

setters!(Shape, Field);
