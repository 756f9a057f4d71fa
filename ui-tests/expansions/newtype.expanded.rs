#[derive(::elicit_runtime::Elicit, ::elicit_runtime::__private::serde::Serialize)]
#[elicit(__schema, __deserialize)]
#[elicit(range = 1024..= 65535)]
#[serde(crate = "::elicit_runtime::__private::serde")]
pub struct Port(u16);
const _: () = {
    use ::elicit_runtime::__private as _elicit;
    #[automatically_derived]
    impl _elicit::Elicitation for Port {
        const SHAPE: &'static _elicit::Shape = &_elicit::Shape::newtype::<
            Self,
        >(
                "Port",
                &_elicit::Field::new::<u16>("0")
                    .range(|| <u16 as _elicit::Numeric<_>>::range(1024..=65535)),
            )
            .notes(&[("source", ::core::module_path!())]);
    }
    #[automatically_derived]
    impl _elicit::schemars::JsonSchema for Port {
        fn schema_name() -> _elicit::Name {
            _elicit::schema_name::<Self>()
        }
        fn schema_id() -> _elicit::Name {
            _elicit::schema_id::<Self>()
        }
        fn inline_schema() -> ::core::primitive::bool {
            true
        }
        fn json_schema(__g: &mut _elicit::SchemaGenerator) -> _elicit::Schema {
            _elicit::json_schema::<Self>(__g)
        }
    }
    #[automatically_derived]
    impl _elicit::Checked for Port {
        fn check(&self) -> _elicit::Result<(), _elicit::Invalid> {
            <u16 as _elicit::Numeric<_>>::within(&self.0, 1024..=65535, "")?;
            _elicit::Result::Ok(())
        }
    }
    #[derive(_elicit::serde::Deserialize)]
    #[serde(crate = "_elicit::serde", remote = "Port", rename = "Port")]
    struct __Shadow(u16);
    #[automatically_derived]
    impl<'de> _elicit::serde::Deserialize<'de> for Port {
        fn deserialize<__D: _elicit::serde::Deserializer<'de>>(
            __deserializer: __D,
        ) -> _elicit::Result<Self, __D::Error> {
            _elicit::checked(__Shadow::deserialize(__deserializer))
        }
    }
    #[automatically_derived]
    impl _elicit::ToCodeLiteral for Port {
        fn to_code_literal(&self) -> _elicit::Literal {
            _elicit::origin!().own("Port").try_call("new", &self.0)
        }
        _elicit::type_facts!(_elicit::origin!() .own("Port").unit());
    }
    impl Port {
        /// Takes a value that satisfies the type's constraints.
        ///
        /// # Errors
        ///
        /// Names the first constraint that the value breaks.
        pub fn new(value: u16) -> _elicit::Result<Self, _elicit::Invalid> {
            _elicit::Checked::admit(Self(value))
        }
    }
    #[automatically_derived]
    impl ::core::convert::TryFrom<u16> for Port {
        type Error = _elicit::Invalid;
        fn try_from(value: u16) -> _elicit::Result<Self, _elicit::Invalid> {
            Self::new(value)
        }
    }
    impl Port {
        /// Gives up the value inside.
        pub fn into_inner(self) -> u16 {
            self.0
        }
    }
    #[automatically_derived]
    impl ::core::ops::Deref for Port {
        type Target = u16;
        fn deref(&self) -> &u16 {
            &self.0
        }
    }
    #[automatically_derived]
    impl ::core::convert::AsRef<u16> for Port {
        fn as_ref(&self) -> &u16 {
            &self.0
        }
    }
    #[automatically_derived]
    impl _elicit::Wrapper for Port {
        type Inner = u16;
        fn inner(&self) -> _elicit::Option<&u16> {
            _elicit::Option::Some(&self.0)
        }
    }
};
