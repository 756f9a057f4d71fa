//! A formatter that notes what it writes, and quotes the integers that `Value` cannot hold.

use std::io;

use serde_json::ser::Formatter;

use super::{RESERVED_KEY, RESERVED_PREFIX};

#[derive(Default)]
pub(super) struct Notes {
    pub(super) has_null: bool,
    /// A map's key is quoted already.
    in_string: bool,
    in_key: bool,
    /// A `RawValue` may hold line breaks, and any number of levels.
    has_raw_text: bool,
    /// A flattened map may have the key of a field beside it.
    may_repeat_key: bool,
    /// A hash of each key of the objects that are open.
    keys: Vec<u64>,
    /// For each list and object that is open, how many `keys` there were before it.
    open: Vec<usize>,
    pub(super) deepest: usize,
}

impl Notes {
    /// Whether the text is a list or an object that needs no parsing to be fit for any client.
    pub(super) fn is_plain_collection(&self) -> bool {
        self.deepest > 0 && !self.has_raw_text && !self.may_repeat_key
    }

    fn write_wide<W: io::Write + ?Sized>(
        &self,
        writer: &mut W,
        digits: impl std::fmt::Display,
        fits: bool,
    ) -> io::Result<()> {
        let quote = if fits || self.in_string { "" } else { "\"" };
        write!(writer, "{quote}{digits}{quote}")
    }

    fn enter(&mut self) {
        self.open.push(self.keys.len());
        self.deepest = self.deepest.max(self.open.len());
    }

    fn leave(&mut self) -> io::Result<()> {
        // serde_json closes a list or a map at once if it is said to be empty, and again after its items.
        let Some(start) = self.open.pop() else {
            return Err(io::Error::other(
                "a list or a map has items, but gave its length as 0",
            ));
        };
        let own = &mut self.keys[start..];
        own.sort_unstable();
        self.may_repeat_key |= own.windows(2).any(|pair| pair[0] == pair[1]);
        self.keys.truncate(start);
        Ok(())
    }
}

impl Formatter for &mut Notes {
    fn begin_string<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.in_string = true;
        writer.write_all(b"\"")
    }

    fn end_string<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.in_string = false;
        writer.write_all(b"\"")
    }

    fn begin_array<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.enter();
        writer.write_all(b"[")
    }

    fn end_array<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.leave()?;
        writer.write_all(b"]")
    }

    fn begin_object<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.enter();
        writer.write_all(b"{")
    }

    fn end_object<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.leave()?;
        writer.write_all(b"}")
    }

    fn begin_object_key<W: io::Write + ?Sized>(
        &mut self,
        writer: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        self.in_key = true;
        self.keys.push(0);
        if is_first {
            Ok(())
        } else {
            writer.write_all(b",")
        }
    }

    fn end_object_key<W: io::Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.in_key = false;
        Ok(())
    }

    fn write_string_fragment<W: io::Write + ?Sized>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if self.in_key && fragment.starts_with(RESERVED_PREFIX) {
            return Err(io::Error::other(RESERVED_KEY));
        }
        // Two keys with one hash, as all numbers have, only cost the text a parse.
        if self.in_key
            && let Some(hash) = self.keys.last_mut()
        {
            for byte in fragment.bytes() {
                *hash = hash.wrapping_mul(257).wrapping_add(byte.into());
            }
        }
        writer.write_all(fragment.as_bytes())
    }

    fn write_null<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.has_null = true;
        writer.write_all(b"null")
    }

    fn write_raw_fragment<W: io::Write + ?Sized>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        self.has_raw_text = true;
        writer.write_all(fragment.as_bytes())
    }

    fn write_i128<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: i128) -> io::Result<()> {
        let fits = serde_json::Number::from_i128(value).is_some();
        self.write_wide(writer, value, fits)
    }

    fn write_u128<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: u128) -> io::Result<()> {
        self.write_wide(writer, value, u64::try_from(value).is_ok())
    }
}
