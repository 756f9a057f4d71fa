#[derive(
    ::elicit_runtime::Elicit,
    ::elicit_runtime::__private::serde::Serialize,
    ::elicit_runtime::__private::serde::Deserialize
)]
#[elicit(__schema)]
#[elicit(remote = clap::ColorChoice)]
#[serde(crate = "::elicit_runtime::__private::serde")]
pub enum ColorChoice {
    Auto,
    Always,
    Never,
}
const _: () = {
    use ::elicit_runtime::__private as _elicit;
    #[automatically_derived]
    impl _elicit::Elicitation for ColorChoice {
        const SHAPE: &'static _elicit::Shape = &_elicit::Shape::enumeration::<
            Self,
        >(
                "clap::ColorChoice",
                _elicit::Tagging::External,
                &[
                    _elicit::Variant::unit("Auto"),
                    _elicit::Variant::unit("Always"),
                    _elicit::Variant::unit("Never"),
                ],
            )
            .notes(&[("source", ::core::module_path!())]);
        #[inline]
        fn prefill_keeper() -> _elicit::Keeper<Self> {
            _elicit::Keeper::<Self>::none().mirrors::<clap::ColorChoice>(_elicit::None)
        }
    }
    #[automatically_derived]
    impl _elicit::schemars::JsonSchema for ColorChoice {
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
    impl _elicit::Select for ColorChoice {
        fn options() -> _elicit::Vec<Self> {
            _elicit::Vec::from([Self::Auto, Self::Always, Self::Never])
        }
    }
    #[automatically_derived]
    impl _elicit::ToCodeLiteral for ColorChoice {
        fn to_code_literal(&self) -> _elicit::Literal {
            let __path = _elicit::origin!()
                .foreign::<clap::ColorChoice>("clap::ColorChoice");
            match self {
                Self::Auto => __path.variant("Auto").unit(),
                Self::Always => __path.variant("Always").unit(),
                Self::Never => __path.variant("Never").unit(),
            }
        }
        fn mirror_literal(&self) -> _elicit::Option<_elicit::Literal> {
            _elicit::Option::Some({
                let __path = _elicit::origin!().own("ColorChoice");
                match self {
                    Self::Auto => __path.variant("Auto").unit(),
                    Self::Always => __path.variant("Always").unit(),
                    Self::Never => __path.variant("Never").unit(),
                }
            })
        }
        _elicit::type_facts!(
            _elicit::origin!() .own("ColorChoice").unit(), for clap::ColorChoice, at
            _elicit::original_path:: < clap::ColorChoice > (_elicit::origin!(),
            "clap::ColorChoice"); []
        );
    }
    #[automatically_derived]
    impl ::core::convert::From<ColorChoice> for clap::ColorChoice {
        fn from(__mirror: ColorChoice) -> Self {
            match __mirror {
                ColorChoice::Auto => clap::ColorChoice::Auto,
                ColorChoice::Always => clap::ColorChoice::Always,
                ColorChoice::Never => clap::ColorChoice::Never,
            }
        }
    }
    #[automatically_derived]
    impl ::core::convert::From<clap::ColorChoice> for ColorChoice {
        fn from(__original: clap::ColorChoice) -> Self {
            match __original {
                clap::ColorChoice::Auto => ColorChoice::Auto,
                clap::ColorChoice::Always => ColorChoice::Always,
                clap::ColorChoice::Never => ColorChoice::Never,
            }
        }
    }
};
