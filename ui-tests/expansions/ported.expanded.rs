#[derive(::elicit_runtime::Elicit)]
#[elicit(__schema, __serialize, __deserialize)]
struct Search {
    #[schemars(description = "What to look for", length(min = 1))]
    query: String,
    #[serde(default, deserialize_with = "number_or_text")]
    #[validate(range(max = MAX_PAGE))]
    limit: u32,
    #[elicit(from_schema)]
    budget: Decimal,
}
const _: () = {
    use ::elicit_runtime::__private as _elicit;
    #[automatically_derived]
    impl _elicit::Elicitation for Search {
        const SHAPE: &'static _elicit::Shape = &_elicit::Shape::structure::<
            Self,
        >(
                "Search",
                &[
                    _elicit::Field::new::<String>("query")
                        .prompt("What to look for")
                        .also(&[|| _elicit::Rules::NONE.min_len(1)]),
                    _elicit::Field::probed(
                            "limit",
                            || _elicit::TypeProbe::<u32>::NEW.shape(),
                        )
                        .also(
                            &[
                                || {
                                    _elicit::Rules::NONE
                                        .range(|| _elicit::within(
                                            &[
                                                (
                                                    _elicit::Unbounded,
                                                    _elicit::Included(
                                                        _elicit::TypeProbe::of(&(MAX_PAGE))
                                                            .number(&(MAX_PAGE), _elicit::Unvalidated),
                                                    ),
                                                ),
                                            ],
                                        ))
                                },
                            ],
                        )
                        .default(|| {
                            _elicit::TypeProbe::<u32>::NEW
                                .json(&<u32 as ::core::default::Default>::default())
                        })
                        .omittable()
                        .reader(|__json| {
                            let __value = _elicit::validated::<
                                u32,
                            >(
                                number_or_text(_elicit::deserializer(__json)),
                                |_| _elicit::VALID,
                            )?;
                            _elicit::Result::Ok(
                                _elicit::TypeProbe::<u32>::NEW.json(&__value),
                            )
                        })
                        .edit(|__edit| {
                            _elicit::TypeProbe::<u32>::NEW.require_schema(__edit);
                        }),
                    _elicit::Field::probed(
                            "budget",
                            || _elicit::TypeProbe::<Decimal>::NEW.shape(),
                        )
                        .check(_elicit::parses_json::<Decimal>)
                        .edit(|__edit| {
                            _elicit::TypeProbe::<Decimal>::NEW.require_schema(__edit);
                        }),
                ],
            )
            .written(
                &_elicit::Shape::structure::<
                    Self,
                >(
                    "Search",
                    &[
                        _elicit::Field::new::<String>("query")
                            .prompt("What to look for"),
                        _elicit::Field::probed(
                                "limit",
                                || _elicit::TypeProbe::<u32>::NEW.shape(),
                            )
                            .edit(|__edit| {
                                _elicit::TypeProbe::<u32>::NEW.offer_schema(__edit);
                            }),
                        _elicit::Field::probed(
                                "budget",
                                || _elicit::TypeProbe::<Decimal>::NEW.shape(),
                            )
                            .edit(|__edit| {
                                _elicit::TypeProbe::<Decimal>::NEW.offer_schema(__edit);
                            }),
                    ],
                ),
            )
            .notes(&[("source", ::core::module_path!())]);
        #[inline]
        fn prefill_keeper() -> _elicit::Keeper<Self> {
            _elicit::Keeper::<Self>::none()
                .field::<
                    u32,
                >(
                    "",
                    "limit",
                    |__it| _elicit::Some(&__it.limit),
                    |__it| _elicit::Some(&mut __it.limit),
                    |__field| _elicit::Keeper::<
                        u32,
                    >::plain(
                        _elicit::shape_of(__field),
                        _elicit::Traits {
                            clone: _elicit::TypeProbe::<u32>::NEW.cloner(),
                            same: _elicit::TypeProbe::<u32>::NEW.comparer(),
                        },
                        _elicit::Conversion {
                            write: _elicit::TypeProbe::<u32>::NEW.writer(),
                            read: |__json| {
                                number_or_text(_elicit::deserializer(&__json)).ok()
                            },
                        },
                    ),
                )
                .field::<
                    Decimal,
                >(
                    "",
                    "budget",
                    |__it| _elicit::Some(&__it.budget),
                    |__it| _elicit::Some(&mut __it.budget),
                    |__field| _elicit::Keeper::<
                        Decimal,
                    >::plain(
                        _elicit::shape_of(__field),
                        _elicit::Traits {
                            clone: _elicit::TypeProbe::<Decimal>::NEW.cloner(),
                            same: _elicit::TypeProbe::<Decimal>::NEW.comparer(),
                        },
                        _elicit::Conversion {
                            write: _elicit::TypeProbe::<Decimal>::NEW.writer(),
                            read: _elicit::TypeProbe::<Decimal>::NEW.reader(),
                        },
                    ),
                )
        }
    }
    #[automatically_derived]
    impl _elicit::schemars::JsonSchema for Search {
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
    #[derive(_elicit::serde::Serialize, _elicit::serde::Deserialize)]
    #[serde(crate = "_elicit::serde", remote = "Search", rename = "Search")]
    struct __Shadow {
        query: String,
        #[serde(default, deserialize_with = "number_or_text")]
        limit: u32,
        budget: Decimal,
    }
    #[automatically_derived]
    impl _elicit::serde::Serialize for Search {
        fn serialize<__S: _elicit::serde::Serializer>(
            &self,
            __serializer: __S,
        ) -> _elicit::Result<__S::Ok, __S::Error> {
            __Shadow::serialize(self, __serializer)
        }
    }
    #[automatically_derived]
    impl<'de> _elicit::serde::Deserialize<'de> for Search {
        fn deserialize<__D: _elicit::serde::Deserializer<'de>>(
            __deserializer: __D,
        ) -> _elicit::Result<Self, __D::Error> {
            __Shadow::deserialize(__deserializer)
        }
    }
    #[automatically_derived]
    impl _elicit::ToCodeLiteral for Search {
        fn to_code_literal(&self) -> _elicit::Literal {
            _elicit::no_literal("Search", "the type is not `pub`")
        }
        _elicit::type_facts!(_elicit::no_literal("Search", "the type is not `pub`"));
    }
};
