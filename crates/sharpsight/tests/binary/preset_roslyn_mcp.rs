//! Under the `roslyn-mcp` preset, a file, a folder or a bare name selects what it does there.

use serde_json::{Value, json};

use crate::harness::{Checkout, project, reference, solution, text_of};

fn bakery() -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Lib", "App"]));
    checkout.write("Lib/Lib.csproj", project(""));
    checkout.write("App/App.csproj", project(&reference("Lib")));
    checkout.write(
        "Lib/Oven.cs",
        "public partial class Oven\n{\n    public int Heat() => 180;\n    int Heat(int more) => 200;\n    public void Bake() { }\n}",
    );
    checkout
        .write("Lib/More.cs", "public partial class Oven { }\nclass OvenGlove { void Wash() { } }");
    checkout.write(
        "App/Baker.cs",
        "class Baker { void Bake(Oven oven) => oven.Bake();\nvoid Work() => Bake(null); }",
    );
    checkout.write("App/appsettings.json", r#"{"Oven": 1}"#);
    checkout.write("Drafts/Draft.cs", "class Draft { int Heat() => 77; }");
    checkout
}

/// Each word of `expected` must be in the answer, or after `!` must not.
#[track_caller]
fn check(checkout: &Checkout, tool: &str, arguments: Value, expected: &str) {
    let text = text_of(&checkout.serve(&["--tools", "roslyn-mcp"]).result(tool, arguments));
    for word in expected.split_whitespace() {
        match word.strip_prefix('!') {
            Some(absent) => assert!(!text.contains(absent), "{absent} is in:\n{text}"),
            None => assert!(text.contains(word), "{word} is not in:\n{text}"),
        }
    }
}

#[test]
fn a_bare_name_means_every_declaration_of_it() {
    let checkout = bakery();
    check(
        &checkout,
        "find_symbol_definition",
        json!({"symbolName": "oven"}),
        "Oven.cs More.cs !Glove",
    );
    check(&checkout, "find_usages", json!({"symbolName": "BAKE"}), "oven.Bake() Bake(null)");
}

#[test]
fn files_and_folders_are_read_with_or_without_a_project() {
    let checkout = bakery();
    let body = |file, class| json!({"filePath": file, "className": class, "methodName": "Heat"});
    check(&checkout, "get_method_body", body("Lib/Oven.cs", "Oven"), "180 200 !Bake");
    check(&checkout, "get_method_body", body("Drafts/Draft.cs", "Draft"), "77");
    check(&checkout, "get_method_body", body("Lib/More.cs", "Oven"), "symbol_not_found");
    check(
        &checkout,
        "get_code_skeleton",
        json!({"path": checkout.path("Lib")}),
        "Heat Wash !Baker",
    );
}

#[test]
fn a_search_keeps_to_its_folder_and_extensions_and_looks_around() {
    let checkout = bakery();
    let search = |arguments, expected| check(&checkout, "search_code", arguments, expected);
    search(json!({"pattern": "Oven", "directoryPath": checkout.path("App")}), "Baker.cs !More.cs");
    search(json!({"pattern": "Oven", "includeExtensions": ".json"}), "appsettings.json !Baker.cs");
    checkout.write("notes.md", "Heat");
    search(json!({"pattern": "Heat"}), "Draft.cs !notes.md");
    search(json!({"pattern": "Heat", "includeExtensions": "*"}), "Draft.cs notes.md");
    search(json!({"pattern": "Heat", "colour": "red"}), "search_code directoryPath !search_source");
    search(json!({"pattern": "(?<=Oven)Gl(?!ass)", "useRegex": true}), "More.cs !Oven.cs");
}

#[test]
fn a_rename_keeps_to_its_file_and_scope() {
    let checkout = bakery();
    let rename = |file, name, scope| json!({"filePath": file, "symbolName": name, "newName": "Roast", "scope": scope, "previewOnly": false});
    check(
        &checkout,
        "rename_symbol",
        rename("Lib/Oven.cs", "Wash", "solution"),
        "symbol_not_found",
    );
    check(
        &checkout,
        "rename_symbol",
        rename("Lib/Oven.cs", "Bake", "project"),
        "invalid_argument App",
    );
    assert!(!checkout.read("Lib/Oven.cs").contains("Roast"));
    check(&checkout, "rename_symbol", rename("App/Baker.cs", "Bake", "project"), "renamed");
    assert!(checkout.read("App/Baker.cs").contains("void Roast(Oven oven) => oven.Bake();"));
}

#[test]
fn a_generic_type_is_told_from_its_namesake() {
    let checkout = bakery();
    checkout
        .write("Lib/Box.cs", "class Box { void Get() { } }\nclass Box<T> { void Get<U>() { } }");
    for (name, place) in
        [("Box", "Box.cs:1:7"), ("Box.Get", "Box.cs:1:18"), ("Box<T>.Get<U>", "Box.cs:2:21")]
    {
        let arguments = json!({"filePath": "Lib/Box.cs", "symbolName": name});
        check(&checkout, "find_symbol_references", arguments, place);
    }
    let skeleton = |name| json!({"assemblyName": "System.Collections", "fullTypeName": name});
    let tool = "get_decompiled_class_skeleton";
    check(&checkout, tool, skeleton("System.Collections.Generic.Stack`1"), "Push !MoveNext");
    check(&checkout, tool, skeleton("System.Collections.Generic.Stac"), "symbol_not_found");
}
