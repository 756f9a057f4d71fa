#[derive(::elicit_runtime::Elicit)]
#[elicit(__schema, __serialize, __deserialize)]
/// How the project runs.
#[derive(Debug, Clone)]
pub struct Settings {
    /// How many replicas?
    #[elicit(range = 1..= 16, default = 2)]
    pub replicas: u8,
    #[elicit(len = 1..= 40, pattern = "^[a-z][a-z0-9-]*$")]
    pub host: String,
    pub plan: Plan,
    pub backup: Option<Backup>,
    pub routes: Vec<Route>,
    pub public: bool,
}
const _: () = {
    use ::elicit_runtime::__private as _elicit;
    #[automatically_derived]
    impl _elicit::Elicitation for Settings {
        const SHAPE: &'static _elicit::Shape = &_elicit::Shape::structure::<
            Self,
        >(
                "Settings",
                &[
                    _elicit::Field::new::<u8>("replicas")
                        .prompt("How many replicas?")
                        .range(|| <u8 as _elicit::Numeric<_>>::range(1..=16))
                        .default(|| _elicit::default_json::<
                            u8,
                        >(Self::__elicit_default_0())),
                    _elicit::Field::new::<String>("host")
                        .min_len(1)
                        .max_len(40)
                        .pattern("^[a-z][a-z0-9-]*$"),
                    _elicit::Field::new::<Plan>("plan"),
                    _elicit::Field::new::<Option<Backup>>("backup"),
                    _elicit::Field::new::<Vec<Route>>("routes"),
                    _elicit::Field::new::<bool>("public"),
                ],
            )
            .prompt("How the project runs.")
            .notes(&[("source", ::core::module_path!())]);
        #[inline]
        fn prefill_keeper() -> _elicit::Keeper<Self> {
            _elicit::Keeper::<Self>::none()
                .field::<
                    Plan,
                >(
                    "",
                    "plan",
                    |__it| _elicit::Some(&__it.plan),
                    |__it| _elicit::Some(&mut __it.plan),
                    |__field| _elicit::TypeProbe::<Plan>::NEW.keeper(),
                )
                .field::<
                    Option<Backup>,
                >(
                    "",
                    "backup",
                    |__it| _elicit::Some(&__it.backup),
                    |__it| _elicit::Some(&mut __it.backup),
                    |__field| _elicit::TypeProbe::<Option<Backup>>::NEW.keeper(),
                )
                .field::<
                    Vec<Route>,
                >(
                    "",
                    "routes",
                    |__it| _elicit::Some(&__it.routes),
                    |__it| _elicit::Some(&mut __it.routes),
                    |__field| _elicit::TypeProbe::<Vec<Route>>::NEW.keeper(),
                )
        }
    }
    #[automatically_derived]
    impl _elicit::schemars::JsonSchema for Settings {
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
    impl _elicit::Checked for Settings {
        fn check(&self) -> _elicit::Result<(), _elicit::Invalid> {
            <u8 as _elicit::Numeric<_>>::within(&self.replicas, 1..=16, "replicas")?;
            <String as _elicit::Measured>::fits(&self.host, 1..=40, "host")?;
            <String as _elicit::Textual>::matches(
                &self.host,
                "^[a-z][a-z0-9-]*$",
                "host",
            )?;
            _elicit::Result::Ok(())
        }
    }
    impl Settings {
        fn __elicit_default_0() -> u8 {
            2
        }
    }
    #[derive(_elicit::serde::Serialize, _elicit::serde::Deserialize)]
    #[serde(
        crate = "_elicit::serde",
        remote = "Settings",
        rename = "Settings",
        bound(
            serialize = "for < '__deferred > Plan : _elicit :: serde :: Serialize , for < '__deferred > Option < Backup > : _elicit :: serde :: Serialize , for < '__deferred > Vec < Route > : _elicit :: serde :: Serialize",
            deserialize = "Plan : _elicit :: serde :: Deserialize < 'de > , Option < Backup > : _elicit :: serde :: Deserialize < 'de > , Vec < Route > : _elicit :: serde :: Deserialize < 'de >"
        )
    )]
    struct __Shadow {
        #[serde(default = "Settings::__elicit_default_0")]
        replicas: u8,
        host: String,
        plan: Plan,
        backup: Option<Backup>,
        routes: Vec<Route>,
        public: bool,
    }
    #[automatically_derived]
    impl _elicit::serde::Serialize for Settings {
        fn serialize<__S: _elicit::serde::Serializer>(
            &self,
            __serializer: __S,
        ) -> _elicit::Result<__S::Ok, __S::Error> {
            #[allow(unused_imports)]
            use _elicit::SerdeStubs as _;
            __Shadow::serialize(self, __serializer)
        }
    }
    #[automatically_derived]
    impl<'de> _elicit::serde::Deserialize<'de> for Settings {
        fn deserialize<__D: _elicit::serde::Deserializer<'de>>(
            __deserializer: __D,
        ) -> _elicit::Result<Self, __D::Error> {
            #[allow(unused_imports)]
            use _elicit::SerdeStubs as _;
            _elicit::checked(__Shadow::deserialize(__deserializer))
        }
    }
    #[automatically_derived]
    impl _elicit::ToCodeLiteral for Settings {
        fn to_code_literal(&self) -> _elicit::Literal {
            _elicit::origin!()
                .own("Settings")
                .fields(
                    &[
                        ("replicas", &self.replicas),
                        ("host", &self.host),
                        (
                            "plan",
                            _elicit::TypeProbe::<Plan>::NEW.require_literal(&self.plan),
                        ),
                        (
                            "backup",
                            _elicit::TypeProbe::<Option<Backup>>::NEW
                                .require_literal(&self.backup),
                        ),
                        (
                            "routes",
                            _elicit::TypeProbe::<Vec<Route>>::NEW
                                .require_literal(&self.routes),
                        ),
                        ("public", &self.public),
                    ],
                )
        }
        _elicit::type_facts!(_elicit::origin!() .own("Settings").unit());
    }
};
