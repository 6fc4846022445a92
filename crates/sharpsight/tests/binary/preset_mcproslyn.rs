//! The `mcproslyn` preset answers in that server's words, and takes back what it prints.

use serde_json::{Value, json};

use crate::harness::{Checkout, Client, field_of_each, project, reference, solution};

const BAKERY: &str = "namespace Bakery;
public interface IOven { int Bake(string what); }
public interface IStoneOven : IOven { }
public interface IRack<T> { }
public record LoafOrder(int Count);
public class BreadOven : IOven, IRack<int>
{
    public int Heat { get; set; }
    public int Bake(string what) { System.IO.File.Delete(what); return Keep(Heat); }
    protected internal static T Keep<T>(T it) => it;
}
public class Baker(IOven oven) { public void Work() => oven.Bake(\"rye\"); }
";

fn serve(code: &str) -> (Checkout, Client) {
    let checkout = Checkout::empty();
    checkout.write("App.csproj", project(""));
    checkout.write("A.cs", code);
    let client = checkout.serve(&["--tools", "mcproslyn"]);
    (checkout, client)
}

fn answer(client: &mut Client, tool: &str, arguments: Value) -> Value {
    serde_json::from_str(&client.call(tool, arguments)).unwrap()
}

#[track_caller]
fn result(client: &mut Client, tool: &str, arguments: Value) -> Value {
    let mut answer = answer(client, tool, arguments.clone());
    assert!(answer["error"].is_null(), "{tool} {arguments}: {answer}");
    answer["result"].take()
}

#[test]
fn a_symbol_is_described_in_roslyns_words() {
    let (_checkout, mut client) = serve(BAKERY);
    let hover = result(&mut client, "hover", json!({"filePath": "A.cs", "line": 9, "column": 72}));
    assert_eq!(hover["signature"], "int BreadOven.Keep<int>(int it)");
    assert_eq!(hover["symbol"]["symbolId"], "M:Bakery.BreadOven.Keep``1(``0)~``0");
    assert_eq!(hover["symbol"]["accessibility"], "ProtectedOrInternal");
    assert_eq!(hover["symbol"]["signature"], "Bakery.BreadOven.Keep<T>(T)");
}

#[test]
fn an_id_wins_over_a_position_which_need_not_be_on_a_name() {
    let (_checkout, mut client) = serve(BAKERY);
    let mut name =
        |arguments| result(&mut client, "find_references", arguments)["symbol"]["name"].take();
    assert_eq!(name(json!({"filePath": "A.cs", "line": 9, "column": 1})), "Bake");
    assert_eq!(name(json!({"filePath": "A.cs", "line": 6, "column": 8})), "BreadOven");
    let id = "M:Bakery.BreadOven.set_Heat(System.Int32)";
    assert_eq!(name(json!({"symbolId": id, "filePath": "A.cs", "line": 6, "column": 14})), "Heat");
}

#[test]
fn searches_take_words_kinds_and_metadata_names() {
    let (_checkout, mut client) = serve(BAKERY);
    let mut names = |tool, field: &str, arguments| {
        field_of_each(&result(&mut client, tool, arguments)[field], "name")
    };
    assert_eq!(names("workspace_symbol", "symbols", json!({"query": "Oven Bread"})), ["BreadOven"]);
    let classes = json!({"query": "Loaf", "kinds": ["Class"]});
    assert_eq!(names("workspace_symbol", "symbols", classes), ["LoafOrder"]);
    for (pattern, expected) in [
        ("implements:Bakery.IRack`1", "BreadOven"),
        ("implements:IOven", "BreadOven"),
        ("returns:void", "Work"),
        ("parameter-type:IOven", ".ctor"),
    ] {
        assert_eq!(names("semantic_search", "matches", json!({"pattern": pattern})), [expected]);
    }
    let oven = json!({"symbolId": "T:Bakery.IOven"});
    assert_eq!(names("find_derived_types", "derivedTypes", oven), ["IStoneOven"]);
}

#[test]
fn callees_include_compiled_methods() {
    let (_checkout, mut client) = serve(BAKERY);
    let bake = json!({"symbolId": "M:Bakery.BreadOven.Bake(System.String)~System.Int32"});
    let found = result(&mut client, "find_callees", bake);
    let names: Vec<_> =
        found["callees"].as_array().unwrap().iter().map(|it| &it["callee"]["name"]).collect();
    assert_eq!(names, ["Delete", "Keep"]);
}

#[test]
fn severities_codes_and_hints_are_its_own() {
    let (_checkout, mut client) = serve("class A { int M() => \"one\"; }");
    let errors = result(&mut client, "get_compilation_errors", json!({"mode": "quick"}));
    assert_eq!(errors["diagnostics"][0]["severity"], "Error");
    for (tool, arguments, code) in [
        ("find_callees", json!({"symbolId": "T:A"}), "SYMBOL_NOT_FOUND"),
        ("find_callers", json!({"symbolId": "M:Zzz.Qqq"}), "SYMBOL_NOT_FOUND"),
        ("semantic_search", json!({"pattern": "derives-from:Zzz"}), "SYMBOL_NOT_FOUND"),
        ("find_references", json!({}), "POSITION_INVALID"),
        ("hover", json!({"symbolId": "M:A.M~System.Int32.Local"}), "SYMBOL_NOT_FOUND"),
    ] {
        let error = &answer(&mut client, tool, arguments)["error"];
        assert_eq!(error["code"], code, "{tool}");
        assert!(!error["hint"].as_str().unwrap().contains("find_symbols"), "{error}");
    }
}

/// In a template, `#` is a number that no other member has, and `$` a type.
const MEMBERS: &[&str] = &[
    "public $ Field#;",
    "internal $ Property# { get; set; }",
    "protected event System.Action<$> Event#;",
    "private protected $ Method#($ one, ref int two) => default;",
    "public U Generic#<U>(U one, $ two) => one;",
    "public void Plain#(params $[] all) { }",
    "public class Key# { } public $ this[Key# key] => default;",
    "public struct Sum# { public static $ operator +(Sum# one, $ two) => two; }",
    "public class Cast# { public static implicit operator Cast#(long one) => null; }",
    "public record Record#($ Value);",
    "public enum Enum# { First#, Second# }",
    "public delegate $ Delegate#(int one);",
    "public class Made# : System.IDisposable { public Made#($ one) { } void System.IDisposable.Dispose() { } }",
];
const TYPES: &[&str] =
    &["int", "string[]", "T", "int?", "(int, T)", "System.Collections.Generic.List<T[,]>"];

#[test]
fn each_id_position_and_kind_that_it_prints_is_taken_back() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut code = "namespace Made.Up;\npublic class Holder<T>\n{\n".to_owned();
        for number in 0..25 {
            let (member, ty) = (random.choice(MEMBERS).unwrap(), random.choice(TYPES).unwrap());
            code += &format!("    {}\n", member.replace('#', &number.to_string()).replace('$', ty));
        }
        let (_checkout, mut client) = serve(&(code + "}\n"));
        let listed = result(&mut client, "list_document_symbols", json!({"filePath": "A.cs"}));
        let symbols = listed["symbols"].as_array().unwrap();
        assert!(symbols.len() > 25, "seed {seed}: {listed}");
        for symbol in symbols {
            let at = &symbol["primaryLocation"];
            let place =
                json!({"filePath": at["filePath"], "line": at["line"], "column": at["column"]});
            for selection in [json!({"symbolId": symbol["symbolId"]}), place] {
                for tool in ["hover", "find_references", "analyze_symbol"] {
                    let found = result(&mut client, tool, selection.clone());
                    assert_eq!(found["symbol"], *symbol, "seed {seed}: {tool} {selection}");
                }
            }
            let query = json!({"query": symbol["symbolId"], "kinds": [symbol["kind"]]});
            let found = result(&mut client, "workspace_symbol", query);
            assert_eq!(found["symbols"][0], *symbol, "seed {seed}");
        }
    }
}

#[test]
fn an_error_in_a_dependency_hides_no_error_above_it() {
    let Some(checkout) = Checkout::with_packages() else { return };
    checkout.write("All.slnx", solution(&["Lib", "App"]));
    checkout.write("Lib/Lib.csproj", project(""));
    checkout.write("Lib/A.cs", "public class A { int M() => missing; }");
    checkout.write("App/App.csproj", project(&reference("Lib")));
    checkout.write("App/B.cs", "class B { int M() => \"one\"; }");
    checkout.dotnet(&["restore"]);
    let mut client = checkout.serve(&["--tools", "mcproslyn"]);
    let found = result(&mut client, "get_compilation_errors", json!({}));
    assert_eq!(found["mode"], "compiler");
    assert_eq!(field_of_each(&found["diagnostics"], "code"), ["CS0029", "CS0103"]);
}
