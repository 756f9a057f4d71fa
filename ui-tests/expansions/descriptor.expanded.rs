#[derive(
    ::elicit_runtime::Elicit,
    ::elicit_runtime::__private::serde::Serialize,
    ::elicit_runtime::__private::serde::Deserialize
)]
#[elicit(__schema)]
#[elicit(descriptor = "timeout", needs = Dependency::version("tower", "0.5"))]
/// Fail a request that takes too long.
#[elicit(emit = "tower::timeout::TimeoutLayer::new({after})")]
#[serde(crate = "::elicit_runtime::__private::serde")]
pub struct Timeout {
    pub after: Duration,
}
const _: () = {
    use ::elicit_runtime::__private as _elicit;
    #[automatically_derived]
    impl _elicit::Elicitation for Timeout {
        const SHAPE: &'static _elicit::Shape = &_elicit::Shape::structure::<
            Self,
        >("Timeout", &[_elicit::Field::new::<Duration>("after")])
            .prompt("Fail a request that takes too long.")
            .notes(&[("source", ::core::module_path!())]);
    }
    #[automatically_derived]
    impl _elicit::schemars::JsonSchema for Timeout {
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
    impl _elicit::ToCodeLiteral for Timeout {
        fn to_code_literal(&self) -> _elicit::Literal {
            _elicit::Result::map(
                _elicit::code!("tower::timeout::TimeoutLayer::new({})", & self.after),
                |__code| __code.needing(Dependency::version("tower", "0.5")),
            )
        }
        fn mirror_literal(&self) -> _elicit::Option<_elicit::Literal> {
            _elicit::Option::Some({
                _elicit::origin!().own("Timeout").fields(&[("after", &self.after)])
            })
        }
        _elicit::type_facts!(_elicit::origin!() .own("Timeout").unit());
    }
    #[automatically_derived]
    impl _elicit::Descriptor for Timeout {
        const NAME: &'static ::core::primitive::str = "timeout";
    }
    _elicit::submit!(
        _elicit::Declared { module : ::core::module_path!(), tools :
        _elicit::descriptor_tools:: < Timeout > }
    );
};
