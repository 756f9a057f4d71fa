//! Each rule of schemars, validator and garde that no setter expresses is one error, which names the fix.
//!
//! The rules that are enforced are in the runtime's `tests/runtime/arguments/rules.rs`.

/// Each row has what is written on the type, its field, and the start of the error.
const ROWS: [(&str, &str, &str); 26] = [
    ("", "#[validate(credit_card)] a: String", "`credit_card`;"),
    (
        "",
        "#[validate(custom(function = f))] a: String",
        "`custom`;",
    ),
    (
        "",
        "#[validate(does_not_contain(pattern = \"x\"))] a: String",
        "`does_not_contain`;",
    ),
    (
        "",
        "#[validate(must_match(other = b))] a: String",
        "`must_match`;",
    ),
    (
        "",
        "#[validate(range(max = self.b))] a: u8",
        "`self` in `range`;",
    ),
    (
        "",
        "#[validate(regex = \"OLD\")] a: String",
        "`regex` as it is written here;",
    ),
    ("", "#[validate(maximum = 9)] a: u8", "`maximum`;"),
    ("", "#[validate(1 + 1)] a: u8", "`validate`;"),
    (
        "",
        "#[validate(required)] a: Alias",
        "`required` on a type that is not written as",
    ),
    (
        "",
        "#[validate(nested)] #[elicit(from_schema)] a: Plain",
        "`nested`, since this field",
    ),
    ("#[validate(schema(function = f))]", "a: u8", "`schema`;"),
    ("", "#[garde(adapt(module))] a: String", "`adapt`;"),
    ("", "#[garde(credit_card)] a: String", "`credit_card`;"),
    ("", "#[garde(phone_number)] a: String", "`phone_number`;"),
    ("", "#[garde(matches(b))] a: String", "`matches`;"),
    ("", "#[garde(custom(|a, _| f(a)))] a: String", "`custom`;"),
    ("", "#[garde(if(cond = self.b, ascii))] a: String", "`if`;"),
    (
        "",
        "#[garde(length(graphemes, max = 9))] a: String",
        "`graphemes` in `length`;",
    ),
    (
        "",
        "#[garde(length(utf16, max = 9))] a: String",
        "`utf16` in `length`;",
    ),
    (
        "",
        "#[garde(inner(required))] a: Vec<Option<u8>>",
        "`required`;",
    ),
    ("", "#[garde(inner(custom(f)))] a: Vec<u8>", "`custom`;"),
    (
        "",
        "#[garde(dive)] #[elicit(from_schema)] a: Plain",
        "`dive`, since this field",
    ),
    (
        "#[garde(context(Limits as limits))]",
        "#[garde(length(max = limits.a))] a: String",
        "`limits` in `length`;",
    ),
    ("#[garde(custom(f))]", "a: u8", "`custom`;"),
    (
        "",
        "#[schemars(required)] #[serde(deserialize_with = \"f\")] a: Option<u8>",
        "`required` on a field with a reader",
    ),
    (
        "#[serde(try_from = \"String\")]",
        "#[schemars(range(max = 9))] a: u8",
        "`range`, since this type",
    ),
];

fn errors(on_type: &str, field: &str) -> Vec<String> {
    let item = format!("{on_type} struct S {{ {field} }}");
    let expansion = crate::types::derive(item.parse().unwrap()).to_string();
    let errors = expansion.split("compile_error").skip(1);
    errors.map(str::to_owned).collect()
}

#[test]
fn a_rule_that_cannot_be_enforced_is_one_error_that_names_the_fix() {
    for (on_type, field, cause) in ROWS {
        let errors = errors(on_type, field);
        assert_eq!(errors.len(), 1, "{on_type} {field}: {errors:?}");
        let error = &errors[0];
        assert!(
            error.contains(&format!("elicit cannot enforce {cause}")),
            "{error}"
        );
        assert!(
            error.contains("`#[elicit(validate = function)]`"),
            "{error}"
        );
    }
}

#[test]
fn a_validate_function_answers_for_such_a_rule() {
    let validate = "#[elicit(validate = f)]";
    for (on_type, field, _) in ROWS {
        assert_eq!(
            errors(&format!("{validate} {on_type}"), field),
            [""; 0],
            "{field}"
        );
        if on_type.is_empty() {
            assert_eq!(
                errors("", &format!("{validate} {field}")),
                [""; 0],
                "{field}"
            );
        }
    }
}
