//! Finds the floats that JSON cannot hold, which serde_json writes as `null` without a word.

use serde::ser::{self, Serialize, Serializer};
use serde_json::{Error, Value};

/// Fails on a NaN or an infinity, and names its path. One right inside an `Option` may be `null`.
pub(super) fn check<T: Serialize + ?Sized>(value: &T) -> Result<(), Error> {
    value.serialize(&mut Search::default())
}

#[derive(Default)]
struct Search {
    path: Vec<Member>,
    nullable: bool,
}

enum Member {
    /// Before the first member.
    Start,
    Index(usize),
    Field(&'static str),
    Key(Value),
}

impl Search {
    fn open(&mut self) -> Result<&mut Self, Error> {
        self.path.push(Member::Start);
        Ok(self)
    }

    fn step(&mut self, next: impl FnOnce(&Member) -> Member) -> &mut Self {
        if let Some(last) = self.path.last_mut() {
            *last = next(last);
        }
        self.nullable = false;
        self
    }

    fn next_index(&mut self) -> &mut Self {
        self.step(|last| match last {
            Member::Index(index) => Member::Index(index + 1),
            _ => Member::Index(0),
        })
    }

    fn close(&mut self) -> Result<(), Error> {
        self.path.pop();
        Ok(())
    }

    fn place(&self) -> String {
        let steps = self.path.iter().map(|step| match step {
            Member::Start => String::new(),
            Member::Index(index) => index.to_string(),
            Member::Field(name) => (*name).to_owned(),
            Member::Key(Value::String(key)) => key.clone(),
            Member::Key(key) => key.to_string(),
        });
        match &*Vec::from_iter(steps).join(".") {
            "" => "its result".to_owned(),
            path => format!("`{path}`"),
        }
    }
}

macro_rules! pass {
    ($($serialize:ident($($parameter:ty),*))*) => {$(
        fn $serialize(self $(, _: $parameter)*) -> Result<(), Error> {
            Ok(())
        }
    )*};
}

macro_rules! open {
    ($($serialize:ident($($parameter:ty),*) -> $compound:ident)*) => {$(
        type $compound = Self;

        fn $serialize(self $(, _: $parameter)*) -> Result<Self, Error> {
            self.open()
        }
    )*};
}

impl Serializer for &mut Search {
    type Ok = ();
    type Error = Error;

    pass! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128) serialize_bool(bool)
        serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_none() serialize_unit() serialize_unit_struct(&'static str)
        serialize_unit_variant(&'static str, u32, &'static str)
    }

    open! {
        serialize_seq(Option<usize>) -> SerializeSeq
        serialize_tuple(usize) -> SerializeTuple
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant
        serialize_map(Option<usize>) -> SerializeMap
        serialize_struct(&'static str, usize) -> SerializeStruct
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant
    }

    fn serialize_f32(self, float: f32) -> Result<(), Error> {
        self.serialize_f64(float.into())
    }

    fn serialize_f64(self, float: f64) -> Result<(), Error> {
        if float.is_finite() || self.nullable {
            return Ok(());
        }
        Err(ser::Error::custom(format_args!(
            "{} is {float}",
            self.place()
        )))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        self.nullable = true;
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self.open()?.step(|_| Member::Field(variant)))?;
        self.close()
    }
}

macro_rules! compound {
    ($($compound:ident { $($methods:tt)* })*) => {$(
        impl ser::$compound for &mut Search {
            type Ok = ();
            type Error = Error;

            $($methods)*

            fn end(self) -> Result<(), Error> {
                self.close()
            }
        }
    )*};
}

macro_rules! item {
    ($serialize:ident) => {
        fn $serialize<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
            value.serialize(self.next_index())
        }
    };
}

macro_rules! field {
    () => {
        fn serialize_field<T: Serialize + ?Sized>(
            &mut self,
            name: &'static str,
            value: &T,
        ) -> Result<(), Error> {
            value.serialize(self.step(|_| Member::Field(name)))
        }
    };
}

compound! {
    SerializeSeq { item!(serialize_element); }
    SerializeTuple { item!(serialize_element); }
    SerializeTupleStruct { item!(serialize_field); }
    SerializeTupleVariant { item!(serialize_field); }
    SerializeStruct { field!(); }
    SerializeStructVariant { field!(); }
    SerializeMap {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
            self.step(|_| Member::Key(serde_json::to_value(key).unwrap_or_default()));
            Ok(())
        }

        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
            value.serialize(&mut **self)
        }
    }
}
