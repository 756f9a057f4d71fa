#[derive(
    ::elicit_runtime::Elicit,
    ::elicit_runtime::__private::serde::Serialize,
    ::elicit_runtime::__private::serde::Deserialize
)]
#[elicit(__schema)]
#[serde(rename_all = "snake_case")]
#[serde(crate = "::elicit_runtime::__private::serde")]
pub enum Plan {
    Free,
    #[elicit(label = "Pro, $25 a month")]
    Pro,
}
const _: () = {
    use ::elicit_runtime::__private as _elicit;
    #[automatically_derived]
    impl _elicit::Elicitation for Plan {
        const SHAPE: &'static _elicit::Shape = &_elicit::Shape::enumeration::<
            Self,
        >(
                "Plan",
                _elicit::Tagging::External,
                &[
                    _elicit::Variant::unit("free"),
                    _elicit::Variant::unit("pro").label("Pro, $25 a month"),
                ],
            )
            .notes(&[("source", ::core::module_path!())]);
    }
    #[automatically_derived]
    impl _elicit::schemars::JsonSchema for Plan {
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
    impl _elicit::Select for Plan {
        fn options() -> _elicit::Vec<Self> {
            _elicit::Vec::from([Self::Free, Self::Pro])
        }
    }
    #[automatically_derived]
    impl _elicit::ToCodeLiteral for Plan {
        fn to_code_literal(&self) -> _elicit::Literal {
            let __path = _elicit::origin!().own("Plan");
            match self {
                Self::Free => __path.variant("Free").unit(),
                Self::Pro => __path.variant("Pro").unit(),
            }
        }
        _elicit::type_facts!(_elicit::origin!() .own("Plan").unit());
    }
};
