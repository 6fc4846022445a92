//! Each request, on a small solution.

use expect_test::{expect, expect_file};
use serde_json::{Value, json};

use super::{Editor, at};
use crate::harness::{Checkout, project, reference, solution};
use crate::snapshot::{check, check_file};

const CART: &str = "namespace Shop;

public interface IBasket
{
    void Add(int id);
}

public class Cart : IBasket
{
    private int count;

    /// <summary>Adds one item, if id &lt; 9.</summary>
    /// <param name=\"id\">Its number.</param>
    public void Add(int id) { count += id; Log(count); }

    private void Log(int value) { }
}
";
const TILL: &str = "using Shop;

class Till
{
    string Scan(System.Collections.Generic.List<Cart> carts)
    {
        var cart = carts[0];
        cart.Add(7);
        return \"a\".Trim();
    }
}
";

fn shop() -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("Shop.slnx", solution(&["Core", "App"]));
    checkout.write("Core/Core.csproj", project(""));
    checkout.write("App/App.csproj", project(&reference("Core")));
    checkout.write("Core/Cart.cs", CART);
    checkout.write("App/Till.cs", TILL);
    checkout
}

fn with(mut params: Value, key: &str, value: Value) -> Value {
    params[key] = value;
    params
}

#[test]
fn questions_about_code_are_answered() {
    let checkout = shop();
    let mut editor = Editor::start(&checkout);
    let (cart, till) = ("Core/Cart.cs", "App/Till.cs");
    let requests = [
        ("definition", till, at(TILL, "Add")),
        ("definition", till, at(TILL, "return")),
        ("typeDefinition", till, at(TILL, "cart.Add")),
        ("references", cart, with(at(CART, "Add"), "context", json!({"includeDeclaration": true}))),
        ("implementation", cart, at(CART, "Add")),
        ("hover", till, at(TILL, "Add")),
        ("hover", till, at(TILL, "cart.Add")),
        ("documentHighlight", cart, at(CART, "count")),
        ("documentSymbol", cart, json!({})),
        ("prepareRename", till, at(TILL, "Add")),
        ("prepareRename", till, at(TILL, "Trim")),
        ("rename", till, with(at(TILL, "Add"), "newName", json!("Put"))),
        ("rename", till, with(at(TILL, "Add"), "newName", json!("Log"))),
        ("definition", "Nowhere.cs", at(TILL, "Add")),
        ("formatting", till, json!({})),
    ];
    let mut answers = Vec::new();
    for (method, file, params) in requests {
        let answer = editor.ask(method, file, params);
        answers.push(format!("--- {method}\n{}", editor.show(&answer)));
    }
    let found = editor.request("workspace/symbol", json!({"query": "Bask"}));
    answers.push(format!("--- workspace/symbol\n{}", editor.show(&found)));
    let calls = editor.ask("prepareCallHierarchy", till, at(TILL, "Add"));
    let types = [at(CART, "Cart"), at(CART, "IBasket")]
        .map(|it| editor.ask("prepareTypeHierarchy", cart, it));
    let steps = [
        ("callHierarchy/incomingCalls", &calls),
        ("callHierarchy/outgoingCalls", &calls),
        ("typeHierarchy/supertypes", &types[0]),
        ("typeHierarchy/subtypes", &types[1]),
    ];
    for (method, items) in steps {
        let answer = editor.request(method, json!({"item": items[0]}));
        answers.push(format!("--- {method}\n{}", editor.show(&answer)));
    }
    check_file(&answers.join("\n"), expect_file!["../snapshots/language_server/questions.txt"]);
}

#[test]
fn a_compiled_symbol_is_defined_in_a_file_of_declarations() {
    let checkout = shop();
    let found = &Editor::start(&checkout).ask("definition", "App/Till.cs", at(TILL, "Trim"))[0];
    let file = sharpsight_vfs::path::from_file_uri(found["uri"].as_str().unwrap()).unwrap();
    assert!(std::path::Path::new(&file).starts_with(checkout.cache()), "{file}");
    let (text, start) = (std::fs::read_to_string(file).unwrap(), &found["range"]["start"]);
    let line = text.lines().nth(start["line"].as_u64().unwrap() as usize).unwrap();
    assert_eq!(&line[start["character"].as_u64().unwrap() as usize..], "Trim();");
}

#[test]
fn code_actions_are_offered_where_they_can_be_done() {
    let code = "class Job : System.IDisposable\n{\n    public object Run(int a)\n    {\n        var sum = a + 1;\n        return new StringBuilder(sum);\n    }\n}\n";
    let checkout = Checkout::of(code);
    let mut editor = Editor::start(&checkout);
    let mut answers = Vec::new();
    for (from, to) in [
        ("StringBuilder", "StringBuilder"),
        ("Job", "Job"),
        ("sum", "sum"),
        ("a + 1", ";\n        return"),
    ] {
        let range = json!({"start": at(code, from)["position"], "end": at(code, to)["position"]});
        let actions = editor.ask(
            "codeAction",
            "Code.cs",
            json!({"range": range, "context": {"diagnostics": []}}),
        );
        answers.push(format!("--- {from}\n{}", editor.show(&actions)));
    }
    check_file(&answers.join("\n"), expect_file!["../snapshots/language_server/actions.txt"]);
}

#[test]
fn an_action_that_is_resolved_later_must_still_fit_its_file() {
    let checkout = shop();
    let capabilities =
        json!({"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}});
    let mut editor = Editor::start_with(&checkout, json!({"capabilities": capabilities}));
    let place = &at(TILL, "cart =")["position"];
    let params = json!({"range": {"start": place, "end": place}, "context": {"diagnostics": []}});
    let action = editor.ask("codeAction", "App/Till.cs", params)[0].take();
    assert_eq!((&action["title"], &action["edit"]), (&json!("Inline cart"), &Value::Null));
    let resolved = editor.request("codeAction/resolve", action.clone());
    check(
        &editor.show(&resolved["edit"]),
        expect![
            "{changes:{App/Till.cs:[{newText:,range:6:0-7:0},{newText:carts[0],range:7:8-7:12}]}}"
        ],
    );
    editor.open("App/Till.cs", &format!("\n{TILL}"));
    assert_eq!(
        editor.request("codeAction/resolve", action)["error"],
        "the file has changed since this was offered"
    );
}

#[test]
fn an_unsaved_edit_shows_its_errors_in_closed_files_until_it_is_undone() {
    let checkout = shop();
    checkout.write("App/Old.cs", "class Old : Nothing { }\n");
    let options =
        json!({"capabilities": {}, "initializationOptions": {"summarizeErrorsElsewhere": true}});
    let mut editor = Editor::start_with(&checkout, options);
    editor.open("Core/Cart.cs", &CART.replace("Add(int id)", "Add(int id, int more)"));
    let pushed = [editor.next_push("App/Till.cs"), editor.next_push("Core/Cart.cs")].concat();
    check(
        &pushed.join("\n"),
        expect![[r#"
        7 "CS7036" "no argument for more of Cart.Add(int, int)"
        4 null "1 new error in other files:\nApp/Till.cs:8:14 error CS7036 no argument for more of Cart.Add(int, int)""#]],
    );
    editor.change("Core/Cart.cs", json!({"text": CART}));
    assert_eq!(
        [editor.next_push("App/Till.cs"), editor.next_push("Core/Cart.cs")].concat(),
        [""; 0]
    );
    assert_eq!(editor.pushed, [Value::Null; 0]);
}

#[test]
fn a_file_that_a_shell_changes_wins_over_a_saved_buffer() {
    let checkout = shop();
    let mut editor = Editor::start(&checkout);
    editor.open("App/Till.cs", TILL);
    assert_eq!(editor.next_push("App/Till.cs"), [""; 0]);
    checkout.write("App/Till.cs", TILL.replace("Add(7)", "Add()"));
    assert!(editor.next_push("App/Till.cs")[0].contains("CS7036"));
    let renamed =
        editor.ask("rename", "App/Till.cs", with(at(TILL, "cart ="), "newName", json!("one")));
    assert_eq!(renamed["error"], "App/Till.cs has changed on disk; load it again first");
}

#[test]
fn a_file_that_was_never_saved_is_in_its_project() {
    let checkout = shop();
    let mut editor = Editor::start(&checkout);
    editor.ask("definition", "App/Till.cs", at(TILL, "Add"));
    let text = "class Fresh { Shop.Cart cart; }";
    editor.open("App/Below/Fresh.cs", text);
    let found = editor.ask("definition", "App/Below/Fresh.cs", at(text, "Cart"));
    assert_eq!(editor.show(&found), "{range:7:13-7:17,uri:Core/Cart.cs}");
}

#[test]
fn it_ends_when_told_to() {
    let checkout = Checkout::empty();
    let mut editor = Editor::start(&checkout);
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}
