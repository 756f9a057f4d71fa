//! A digest of all that a value's `Serialize` writes.
//!
//! JSON will not do: it has one `null` for `None`, `Some(None)` and each infinity, and only texts as keys.

use serde::ser::{self, Serialize};
use serde_json::Error;
use sha2::{Digest as _, Sha256};

use super::Digest;

impl Digest {
    /// The order of a map's entries plays no part. It fails only if `Serialize` does.
    pub(crate) fn serialized<T: Serialize + ?Sized>(mut self, value: &T) -> Result<Self, Error> {
        value.serialize(Writer(&mut self.0))?;
        Ok(self)
    }
}

/// Writes each part behind its kind and its length, so that no two values read alike.
struct Writer<'a>(&'a mut Sha256);

impl Writer<'_> {
    fn part(&mut self, kind: u8, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        let bytes = bytes.as_ref();
        self.0.update([kind]);
        self.0.update((bytes.len() as u64).to_be_bytes());
        self.0.update(bytes);
        Ok(())
    }

    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(Writer(self.0))
    }

    /// Begins a value that has items.
    fn open(mut self, variant: &str) -> Result<Self, Error> {
        self.part(b'[', variant)?;
        Ok(self)
    }
}

macro_rules! numbers {
    ($($method:ident: $type:ty = $kind:literal,)*) => {$(
        fn $method(mut self, value: $type) -> Result<(), Error> {
            self.part($kind, value.to_be_bytes())
        }
    )*};
}

impl<'a> ser::Serializer for Writer<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Entries<'a>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers! {
        serialize_i8: i8 = b'i',
        serialize_i16: i16 = b'i',
        serialize_i32: i32 = b'i',
        serialize_i64: i64 = b'i',
        serialize_i128: i128 = b'i',
        serialize_u8: u8 = b'u',
        serialize_u16: u16 = b'u',
        serialize_u32: u32 = b'u',
        serialize_u64: u64 = b'u',
        serialize_u128: u128 = b'u',
        serialize_f32: f32 = b'f',
        serialize_f64: f64 = b'f',
    }

    fn serialize_bool(mut self, value: bool) -> Result<(), Error> {
        self.part(b'?', [u8::from(value)])
    }

    fn serialize_char(self, value: char) -> Result<(), Error> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(mut self, value: &str) -> Result<(), Error> {
        self.part(b's', value)
    }

    fn serialize_bytes(mut self, value: &[u8]) -> Result<(), Error> {
        self.part(b'b', value)
    }

    fn serialize_none(mut self) -> Result<(), Error> {
        self.part(b'n', "")
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Result<(), Error> {
        self.part(b'o', "")?;
        self.item(value)
    }

    fn serialize_unit(self) -> Result<(), Error> {
        self.serialize_unit_struct("")
    }

    fn serialize_unit_struct(mut self, name: &str) -> Result<(), Error> {
        self.part(b'.', name)
    }

    fn serialize_unit_variant(mut self, _: &str, _: u32, variant: &str) -> Result<(), Error> {
        self.part(b'.', variant)
    }

    fn serialize_newtype_struct<T>(mut self, name: &str, value: &T) -> Result<(), Error>
    where
        T: Serialize + ?Sized,
    {
        self.part(b':', name)?;
        self.item(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.serialize_newtype_struct(variant, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Error> {
        self.open("")
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        self.open("")
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Self, Error> {
        self.open(name)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Self, Error> {
        self.open(name)
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Self, Error> {
        self.open(name)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<Self, Error> {
        self.open(name)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries<'a>, Error> {
        Ok(Entries {
            writer: self,
            entry: Sha256::new(),
            digests: Vec::new(),
        })
    }
}

macro_rules! compounds {
    ($($trait:ident: $method:ident($($key:ident)?),)*) => {$(
        impl ser::$trait for Writer<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Error>
            where
                T: Serialize + ?Sized,
            {
                $(self.part(b'k', $key)?;)?
                self.item(value)
            }

            fn end(mut self) -> Result<(), Error> {
                self.part(b']', "")
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element(),
    SerializeTuple: serialize_element(),
    SerializeTupleStruct: serialize_field(),
    SerializeTupleVariant: serialize_field(),
    SerializeStruct: serialize_field(key),
    SerializeStructVariant: serialize_field(key),
}

/// A map, whose entries each get a digest so that they can be sorted.
struct Entries<'a> {
    writer: Writer<'a>,
    entry: Sha256,
    digests: Vec<[u8; 32]>,
}

impl ser::SerializeMap for Entries<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        Writer(&mut self.entry).item(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        Writer(&mut self.entry).item(value)?;
        self.digests.push(self.entry.finalize_reset().into());
        Ok(())
    }

    fn end(mut self) -> Result<(), Error> {
        self.digests.sort_unstable();
        self.writer.part(b'{', self.digests.as_flattened())
    }
}
