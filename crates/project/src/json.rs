//! JSON as .NET's tools accept it: with comments and trailing commas.

use jsonc_parser::ParseOptions;
use serde::de::DeserializeOwned;

/// The parser's defaults also allow JSON5, which .NET's tools reject.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    // The parser reads a text with no value as `null`, which would hide an emptied file.
    let value: Option<T> =
        jsonc_parser::parse_to_serde_value(text, &DIALECT).map_err(|error| error.to_string())?;
    value.ok_or_else(|| "it holds no JSON value".to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::parse;

    #[test]
    fn json_may_have_comments_and_trailing_commas() {
        let text = "{ // one\n \"url\": \"http://a/*b*/\", /* two */ \"list\": [1, 2,], }";
        assert_eq!(parse(text), Ok(json!({"url": "http://a/*b*/", "list": [1, 2]})));
    }

    #[test]
    fn json_that_dotnet_rejects_is_an_error() {
        let too_deep = "[".repeat(100_000);
        for text in ["", "// nothing", "{a: 1}", "['a']", "[1 2]", "[0x1]", "{", &too_deep] {
            assert!(parse::<Value>(text).is_err(), "{text:.20}");
        }
    }
}
