//! Tests of how other servers' names and arguments are translated.

#![cfg(test)]

use serde_json::{Value, json};

use super::{Meaning, Preset, translate};

#[test]
fn every_alias_leads_to_an_argument_that_exists() {
    let mut missing = Vec::new();
    for preset in Preset::ALL {
        for alias in preset.aliases() {
            let tool = alias.target().unwrap_or_else(|| panic!("{} leads to no tool", alias.name));
            let ours = alias.parameters().filter_map(|parameter| match parameter.meaning {
                Meaning::Ours(name) => Some(name),
                Meaning::Selects(_) => Some("symbol"),
                Meaning::Converted(..) | Meaning::Cosmetic(_) => None,
            });
            let ours = ours.chain(alias.implies.iter().map(|&(name, _)| name));
            let absent = ours.filter(|name| tool.argument(name).is_none());
            missing.extend(absent.map(|name| {
                format!("{} {}: {} has no `{name}`", preset.name(), alias.name, tool.name)
            }));
        }
    }
    assert!(missing.is_empty(), "{}", missing.join("\n"));
}

fn translated(preset: Option<Preset>, name: &str, written: Value) -> (&'static str, Value) {
    match translate(preset, name, written.as_object().unwrap()).unwrap() {
        Ok(call) => (call.tool.name, Value::Object(call.arguments)),
        Err(error) => (error.code, error.message.into()),
    }
}

#[test]
fn the_parts_of_a_selector_are_joined() {
    let symbol = |name, written| translated(None, name, written).1["symbol"].clone();
    let references = |written| symbol("find_references", written);
    assert_eq!(references(json!({"file": "A\\B.cs", "line": "4", "column": 2})), "A\\B.cs:4:2");
    assert_eq!(
        references(json!({"filePath": "B.cs", "line": 4, "symbolName": "Cart.Add(int)"})),
        "B.cs:4:Add"
    );
    assert_eq!(
        references(json!({"symbolId": "T:Cart", "filePath": "", "line": 0, "column": 0})),
        "T:Cart"
    );
    for signature in ["((int, int), string)", "(int, int) Cart.Add((int, int), string)"] {
        let written = json!({"fullyQualifiedName": "Cart.Add", "signature": signature});
        assert_eq!(references(written), "Cart.Add((int, int), string)");
    }
    assert_eq!(
        symbol("get_method_body", json!({"className": "Cart", "methodName": "Add"})),
        "Cart.Add"
    );
}

#[test]
fn half_a_place_and_two_selectors_are_refused() {
    let (code, message) = translated(None, "hover", json!({"filePath": "B.cs"}));
    assert_eq!(
        (code, message),
        ("missing_argument", json!("no symbol is selected by `filePath` alone"))
    );
    assert_eq!(
        translated(None, "hover", json!({"symbol": "A", "symbolId": "T:B"})).0,
        "invalid_argument"
    );
}

#[test]
fn another_servers_default_applies_under_its_preset_alone() {
    let transitive = |preset| {
        translated(preset, "find_derived_types", json!({"symbolId": "T:A"})).1["transitive"].clone()
    };
    assert_eq!(transitive(Some(Preset::McpRoslyn)), "false");
    assert_eq!(transitive(None), Value::Null);
}

#[test]
fn the_arguments_decide_between_two_rows_of_one_name() {
    assert_eq!(
        translated(None, "find_symbol_definition", json!({"symbolName": "Add"})).0,
        "find_symbols"
    );
    let at_place = json!({"symbolName": "Add", "filePath": "B.cs", "line": 4});
    assert_eq!(translated(None, "find_symbol_definition", at_place).0, "get_symbol_detail");
}

#[test]
fn diagnostics_default_to_the_compiler_only_under_a_preset_that_says_so() {
    let mode = |preset, name, written| translated(preset, name, written).1["mode"].clone();
    for preset in Preset::ALL {
        for alias in preset.aliases().iter().filter(|alias| alias.tool == "get_diagnostics") {
            assert_eq!(mode(Some(preset), alias.name, json!({})), "auto", "{}", alias.name);
            assert_eq!(
                mode(Some(preset), alias.name, json!({"mode": "quick"})),
                "quick",
                "{}",
                alias.name
            );
            assert_eq!(mode(None, alias.name, json!({})), Value::Null, "{}", alias.name);
            assert!(
                alias.description.is_some_and(|text| text.contains("runs the repository's code"))
            );
        }
    }
}
