//! The tools that read code: `inspect_file`, `get_source_text`, `search_source` and `find_callees`.

use serde_json::{Value, json};

use crate::harness::{Checkout, assert_has, project};

const LEDGER: &str = r#"using System;
namespace Books;

/// <summary>Sums.</summary>
[Serializable]
public sealed class Ledger<T>(int size) : IDisposable where T : new()
{
    public const string Unit = "EUR";
    public int Low = 1, High = 2;
    private int _sum;
    public int Sum { get => _sum; private set { _sum = value; } }
    public int this[int at] => at;
    public event Action Closed;
    public Ledger() : this(0) { }
    [return: Marked]
    public int[] Post(
        [Marked("]")] int amount, // in cents
        string note = "{")
    {
        return [amount];
    }
    public static bool operator >=(Ledger<T> a, Ledger<T> b) => true;
    void IDisposable.Dispose() { }
    class Page { public int Number; }
}
enum Side { Debit = 1, Credit }
"#;

#[test]
fn a_contract_has_signatures_and_lines_and_needs_no_solution() {
    let checkout = Checkout::empty();
    checkout.write("Broken.sln", "not a solution");
    checkout.write("Ledger.cs", LEDGER);
    assert_eq!(
        checkout.call("inspect_file", json!({"file": "Ledger.cs"})),
        r#"Ledger.cs  26 lines
15 declarations (3 hidden by includeNonPublic), complete
2-26 namespace Books
4-25 public sealed class Ledger<T>(int size) : IDisposable where T : new()
  8 public const string Unit = "EUR"
  9 public int Low
  9 public int High
  11 public int Sum { get; private set; }
  12 public int this[int at] { get; }
  13 public event Action Closed
  14 public Ledger()
  15-21 public int[] Post(int amount, string note = "{")
  22 public static bool operator >=(Ledger<T> a, Ledger<T> b)
  23 void IDisposable.Dispose()
26 enum Side
  26 Debit = 1
  26 Credit"#
    );
    let all = checkout.call(
        "inspect_file",
        json!({"file": checkout.path("Ledger.cs"), "includeNonPublic": true}),
    );
    assert_has(
        &all,
        &["\n  10 private int _sum\n", "\n  24 class Page\n    24 public int Number\n"],
    );
    let answer = checkout.call_json("inspect_file", json!({"file": "Ledger.cs"}));
    assert_eq!(answer["usings"], json!(["using System"]));
    assert_eq!(answer["declarations"][1]["attributes"], json!(["Serializable"]));
}

#[test]
fn a_contract_follows_its_project_and_says_what_it_could_not_read() {
    let checkout = Checkout::of("#if NET8_0\nclass New { }\n#else\nclass Old { }\n#endif\n");
    let text = checkout.call("inspect_file", json!({"file": "Code.cs"}));
    assert_has(
        &text,
        &["1 declaration, incomplete", "inactive #if, not listed: lines 4", "2 class New"],
    );
    checkout.write("deep/Main.cs", "Run();\nRun();\nclass Half { public int Size }\n");
    let text = checkout.call("inspect_file", json!({"file": "Main.cs"}));
    assert_has(
        &text,
        &["deep/Main.cs", "incomplete", "syntax errors: line 3", "1-2 top-level statements"],
    );
    assert_has(
        &checkout.call("inspect_file", json!({"file": "Cod.cs"})),
        &["file_not_found", "  Code.cs"],
    );
    assert_has(
        &checkout.call("inspect_file", json!({"file": "App.csproj"})),
        &["is not a C# file"],
    );
}

#[test]
fn a_symbol_gives_each_of_its_declarations() {
    let checkout = Checkout::of(
        "partial class Box\n{\n    /// <summary>Opens.</summary>\n    void Open()\n    {\n\n        int Twice(int n) =>\n            n * 2;\n    }\n}\n",
    );
    checkout.write("More.cs", "partial class Box { }");
    let read = |symbol: &str| checkout.call("get_source_text", json!({"symbol": symbol}));
    let start = "7 lines, complete\nCode.cs lines 3-9 of 10  Box.Open()  checksum ";
    assert_has(
        &read("Box.Open"),
        &[start, "\n  3:    /// <summary>Opens.</summary>\n  4:    void Open()\n", "\n  6:\n"],
    );
    assert_has(
        &read("Box"),
        &["Code.cs lines 1-10 of 10  Box  part 1 of 2", "More.cs lines 1-1 of 1  Box  part 2 of 2"],
    );
    assert_has(&read("Code.cs:7:Twice"), &["lines 7-8 of 10"]);
    assert_has(&read("System.String"), &["no_source", "is compiled in"]);
}

#[test]
fn any_text_file_is_read_by_range_and_checked_by_its_checksum() {
    let checkout = Checkout::shop();
    checkout.write("notes.md", "one\r\ntwo\r\nthree\r\n");
    checkout.write("empty.txt", "");
    checkout.write("image.png", [137, 0, 0, 0]);
    let read = |arguments: Value| checkout.call("get_source_text", arguments);
    let text = read(json!({"file": "notes.md", "startLine": 2, "endLine": 99}));
    assert_has(&text, &["notes.md lines 2-3 of 3", "\n  2:two\n  3:three"]);
    assert_eq!(read(json!({"file": "empty.txt"})), "0 lines, complete");
    assert_has(
        &read(json!({"file": "notes.md", "startLine": 4})),
        &["position_invalid", "has 3 lines"],
    );
    assert_has(
        &read(json!({"file": "notes.md", "startLine": 3, "endLine": 2})),
        &["position_invalid"],
    );
    assert_has(&read(json!({"file": "image.png"})), &["file_unreadable", "binary"]);
    assert_has(&read(json!({"file": "Shop"})), &["file_unreadable", "folder"]);
    assert_has(&read(json!({})), &["missing_argument"]);

    let answer = checkout.call_json("get_source_text", json!({"symbol": "Cart.Count"}));
    let checked = json!({"file": "Shop/Cart.cs", "expectedChecksum": answer["lines"][0]["selection"]["checksum"]});
    assert_has(&read(checked.clone()), &["17 lines, complete"]);
    checkout.write("Shop/Cart.cs", "class Cart { }");
    assert_has(&read(checked), &["content_changed"]);
}

#[test]
fn nothing_outside_the_root_is_read() {
    let checkout = Checkout::shop();
    for tool in ["get_source_text", "inspect_file"] {
        let refused = checkout.run(&[
            "--root",
            "Shop",
            "call",
            tool,
            r#"{"file": "../Api/CartController.cs"}"#,
        ]);
        assert_has(&refused.stdout, &["outside_root"]);
    }
}

#[test]
fn a_bad_request_costs_nothing_else() {
    let checkout = Checkout::shop();
    let requests = json!([
        {"symbol": "Cart.Add"},
        {"file": "Api/CartController.cs", "startLine": "5", "endLine": 5},
        7,
        {"fil": "x"},
        {"symbol": "Cart.Count"},
    ]);
    let text = checkout.call("get_source_text", json!({"requests": requests}));
    assert_has(
        &text,
        &[
            "2 lines, 3 failed requests, incomplete",
            "5:    public void Post",
            "11:    public int Count",
            "Cart.Add(int)",
        ],
    );
    assert_eq!(
        checkout.run(&["get-source-text", "--requests", &requests.to_string()]).stdout.trim_end(),
        text
    );
    let answer = checkout.call_json("get_source_text", json!({"requests": requests}));
    let failures: Vec<_> = answer["failures"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| [&it["request"], &it["code"]])
        .collect();
    assert_eq!(
        json!(failures),
        json!([[0, "ambiguous_symbol"], [2, "invalid_argument"], [3, "unknown_argument"]])
    );
}

#[test]
fn pages_continue_inside_a_long_line_and_lose_nothing() {
    let checkout = Checkout::shop();
    let line = "é\"😀\u{1} ".repeat(2_000);
    checkout.write("data.txt", format!("{line}\nend"));
    let mut client = checkout.serve(&[]);
    let first = json!({"file": "data.txt", "maxOutputBytes": 4096, "format": "json"});
    let (mut next, mut joined) = (first.clone(), String::new());
    while !next.is_null() {
        let text = client.call("get_source_text", next);
        assert!(text.len() <= 4096);
        let mut page: Value = serde_json::from_str(&text).unwrap();
        for piece in page["lines"].as_array().unwrap() {
            assert!(
                piece["column"].is_null() || piece["column"] == joined.encode_utf16().count() + 1
            );
            joined += piece["text"].as_str().unwrap();
        }
        next = page["next"].take();
    }
    assert_eq!(joined, line + "end");
    let second = client.call_json("get_source_text", first)["next"].take();
    checkout.write("data.txt", "short");
    assert_has(&client.error("get_source_text", second), &["content_changed"]);
}

#[test]
fn matches_name_their_enclosing_symbol() {
    let checkout = Checkout::shop();
    let search = |arguments: Value| checkout.call("search_source", arguments);
    assert_eq!(
        search(json!({"pattern": "CART().add("})),
        "1 matching line in 1 file, complete\nTests/CartTests.cs\n  3:36  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);"
    );
    assert_has(&search(json!({"pattern": "CART", "caseSensitive": true})), &["0 matching lines"]);
    assert_has(&search(json!({"pattern": "one item"})), &["13:23  Cart.Add(int)  ///"]);
    assert_has(
        &search(json!({"pattern": r"add\(\d\);$", "useRegex": true, "project": "Api"})),
        &["2 matching lines"],
    );
    assert_has(
        &search(json!({"pattern": "^", "useRegex": true, "project": "Tests"})),
        &["4 matching lines"],
    );
    assert_has(
        &search(json!({"pattern": "Add(", "useRegex": true})),
        &["invalid_pattern", "unclosed group", "useRegex"],
    );

    let answer = checkout.call_json(
        "search_source",
        json!({"pattern": r"Add\(\d", "useRegex": true, "contextLines": 1}),
    );
    let context = |index: usize| answer["matches"][index]["context"].clone();
    assert_eq!(context(0), json!([{"line": 4, "source": "{"}]));
    assert_eq!(
        context(1).as_array().unwrap().iter().map(|it| &it["line"]).collect::<Vec<_>>(),
        [7]
    );
}

#[test]
fn markup_is_searched_and_generated_files_only_on_request() {
    let checkout = Checkout::of("// <auto-generated/>\nclass Needle { }");
    checkout.write("App.csproj", project("").replace("Microsoft.NET.Sdk", "Microsoft.NET.Sdk.Web"));
    checkout.write("Form.Designer.cs", "class Form { Needle n; }");
    checkout.write("Page.razor", "<p>needle</p>");
    let text = checkout.call("search_source", json!({"pattern": "needle"}));
    assert_has(
        &text,
        &[
            "1 matching line in 1 file (2 hidden by includeGenerated)",
            "Page.razor\n  1:4  <p>needle</p>",
        ],
    );
    let text =
        checkout.call("search_source", json!({"pattern": "needle", "includeGenerated": true}));
    assert_has(&text, &["3 matching lines in 3 files"]);
}

#[test]
fn code_in_markup_is_read_as_it_is_written() {
    let checkout = Checkout::of("class Till { public static void Ring() { } }");
    checkout.write("App.csproj", project("").replace("Microsoft.NET.Sdk", "Microsoft.NET.Sdk.Web"));
    checkout.write(
        "Shelf.razor",
        "<p>Hi</p>\n@code {\n    void Buy()\n    {\n        Till.Ring();\n    }\n}\n",
    );
    let read = |symbol: &str| checkout.call("get_source_text", json!({"symbol": symbol}));
    assert_has(&read("Shelf.Buy"), &["Shelf.razor lines 3-6 of 7", "5:        Till.Ring();"]);
    assert_has(&read("Shelf"), &["Shelf.razor lines 1-7 of 7"]);
    assert_has(
        &checkout.call("search_source", json!({"pattern": "Till."})),
        &["1 matching line", "5:9  Shelf.Buy"],
    );
    assert_has(
        &checkout.call("find_callees", json!({"symbol": "Shelf.Buy"})),
        &["Shelf.razor\n  5:14 call  Till.Ring()"],
    );
}

const ZOO: &str = "using System;
abstract class Animal { public virtual void Eat() { } public abstract void Rest(); }
class Cat : Animal { public override void Eat() => base.Eat(); public override void Rest() { } }
class Dog : Animal { public override void Eat() => Bark(); public override void Rest() { } void Bark() => Eat(); }
class Keeper(int wage) : Person(Pay(wage))
{
    public event Action Done;
    int Plain { get; set; } = Start();
    int Computed => 1;
    void Feed(Animal animal) { animal.Eat(); animal.Eat(); Console.WriteLine(Math.Max(Plain, Math.Abs(Computed))); }
    void Stroke(Cat cat) => cat.Eat();
    void Finish() => Done?.Invoke();
    void Watch() { Done += Cheer; Done -= Finish; Done += () => { }; }
    void Cheer() { Missing.Call(1); }
    static int Pay(int wage) => wage;
    static int Start() => 0;
}
class Person(int cost);
";

fn callee_names(checkout: &Checkout, symbol: &str, depth: usize) -> Vec<String> {
    let answer = checkout.call_json("find_callees", json!({"symbol": symbol, "depth": depth}));
    let callees = answer["callees"].as_array().unwrap_or_else(|| panic!("{answer}"));
    callees.iter().map(|callee| callee["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn callees_are_listed_once_and_framework_calls_collapsed() {
    assert_eq!(
        Checkout::of(ZOO).call("find_callees", json!({"symbol": "Keeper.Feed", "depth": 9})),
        "Keeper.Feed(Animal)  Code.cs:10:10
5 callees, 2 external types, complete
Code.cs
  10:39 call  Animal.Eat()  Code.cs:2
  10:39 may run via Animal.Eat  Cat.Eat()  Code.cs:3
  10:39 may run via Animal.Eat  Dog.Eat()  Code.cs:4
  10:103 read  Keeper.Computed  Code.cs:9
depth 2, called by Dog.Eat()
  Code.cs
    4:52 call  Dog.Bark()  Code.cs:4
framework and packages
  System.Console: WriteLine
  System.Math: Abs, Max"
    );
}

#[test]
fn only_what_can_run_is_a_callee() {
    let checkout = Checkout::of(ZOO);
    assert_eq!(callee_names(&checkout, "Keeper.Stroke", 3), ["Cat.Eat()", "Animal.Eat()"]);
    assert_eq!(callee_names(&checkout, "Animal.Rest", 1), ["Cat.Rest()", "Dog.Rest()"]);
    assert_eq!(
        callee_names(&checkout, "Keeper(int)", 1),
        ["Person.Person(int)", "Keeper.Pay(int)", "Keeper.Start()"]
    );
    assert_has(&checkout.call("find_callees", json!({"symbol": "Dog"})), &["wrong_symbol_kind"]);
    checkout.write("Main.cs", "new Dog().Rest();");
    assert_eq!(callee_names(&checkout, "Program", 1), ["Dog.Dog()", "Dog.Rest()"]);
    assert_has(
        &checkout.call("get_source_text", json!({"symbol": "Program"})),
        &["1:new Dog().Rest();"],
    );
}

#[test]
fn subscribers_may_run_and_unresolved_calls_are_shown_as_written() {
    let checkout = Checkout::of(ZOO);
    let text = checkout.call("find_callees", json!({"symbol": "Keeper.Finish", "depth": 2}));
    assert_has(
        &text,
        &[
            "2 callees",
            "1 unresolved, incomplete",
            "may run via Keeper.Done  Keeper.Cheer()  Code.cs:14",
            "may run via Keeper.Done  a handler in Keeper.Watch()  Code.cs:13",
            "Missing.Call(1);",
        ],
    );
}
