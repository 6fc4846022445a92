//! The tools that read code: `inspect_file`, `get_source_text`, `search_source` and `find_callees`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, project};
use crate::snapshot::{cases, check, common_answer};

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
    check(
        &checkout.call("inspect_file", json!({"file": "Ledger.cs"})),
        expect![[r#"
            Ledger.cs  26 lines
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
              26 Credit"#]],
    );
    let all = checkout.call(
        "inspect_file",
        json!({"file": checkout.path("Ledger.cs"), "includeNonPublic": true}),
    );
    check(
        &all,
        expect![[r#"
            Ledger.cs  26 lines
            18 declarations, complete
            2-26 namespace Books
            4-25 public sealed class Ledger<T>(int size) : IDisposable where T : new()
              8 public const string Unit = "EUR"
              9 public int Low
              9 public int High
              10 private int _sum
              11 public int Sum { get; private set; }
              12 public int this[int at] { get; }
              13 public event Action Closed
              14 public Ledger()
              15-21 public int[] Post(int amount, string note = "{")
              22 public static bool operator >=(Ledger<T> a, Ledger<T> b)
              23 void IDisposable.Dispose()
              24 class Page
                24 public int Number
            26 enum Side
              26 Debit = 1
              26 Credit"#]],
    );
    let answer = checkout.call_json("inspect_file", json!({"file": "Ledger.cs"}));
    assert_eq!(answer["usings"], json!(["using System"]));
    assert_eq!(answer["declarations"][1]["attributes"], json!(["Serializable"]));
}

#[test]
fn a_contract_follows_its_project_and_says_what_it_could_not_read() {
    let checkout = Checkout::of("#if NET8_0\nclass New { }\n#else\nclass Old { }\n#endif\n");
    let text = checkout.call("inspect_file", json!({"file": "Code.cs"}));
    check(
        &text,
        expect![[r#"
            Code.cs  5 lines
            1 declaration, incomplete
            inactive #if, not listed: lines 4
            2 class New"#]],
    );
    checkout.write("deep/Main.cs", "Run();\nRun();\nclass Half { public int Size }\n");
    let text = checkout.call("inspect_file", json!({"file": "Main.cs"}));
    check(
        &text,
        expect![[r#"
            deep/Main.cs  3 lines
            3 declarations, incomplete
            syntax errors: line 3: `;` is expected
            1-2 top-level statements
            3 class Half
              3 public int Size"#]],
    );
    check(
        &checkout.call("inspect_file", json!({"file": "Cod.cs"})),
        expect![[r#"
            file_not_found: Cod.cs is not a C# file of the solution's projects
            The nearest are:
              Code.cs"#]],
    );
    check(
        &checkout.call("inspect_file", json!({"file": "App.csproj"})),
        expect![[r#"
            not_a_cs_file: App.csproj is not a C# file
            get_source_text reads any text file."#]],
    );
}

#[test]
fn a_symbol_gives_each_of_its_declarations() {
    let checkout = Checkout::of(
        "partial class Box\n{\n    /// <summary>Opens.</summary>\n    void Open()\n    {\n\n        int Twice(int n) =>\n            n * 2;\n    }\n}\n",
    );
    checkout.write("More.cs", "partial class Box { }");
    let read = |symbol: &str| checkout.call("get_source_text", json!({"symbol": symbol}));

    check(
        &read("Box.Open"),
        expect![[r#"
            7 lines, complete
            Code.cs lines 3-9 of 10  Box.Open()  checksum ebc39f5918c6581e
              3:    /// <summary>Opens.</summary>
              4:    void Open()
              5:    {
              6:
              7:        int Twice(int n) =>
              8:            n * 2;
              9:    }"#]],
    );
    check(
        &read("Box"),
        expect![[r#"
            11 lines, complete
            Code.cs lines 1-10 of 10  Box  part 1 of 2  checksum ebc39f5918c6581e
              1:partial class Box
              2:{
              3:    /// <summary>Opens.</summary>
              4:    void Open()
              5:    {
              6:
              7:        int Twice(int n) =>
              8:            n * 2;
              9:    }
              10:}
            More.cs lines 1-1 of 1  Box  part 2 of 2  checksum 75aa7bce98b0aac5
              1:partial class Box { }"#]],
    );
    check(
        &read("Code.cs:7:Twice"),
        expect![[r#"
            2 lines, complete
            Code.cs lines 7-8 of 10  Twice  checksum ebc39f5918c6581e
              7:        int Twice(int n) =>
              8:            n * 2;"#]],
    );
    check(
        &read("System.String"),
        expect![[r#"
            no_source: System.String is compiled in System.Runtime
            get_symbol_detail gives its signature and members."#]],
    );
}

#[test]
fn any_text_file_is_read_by_range_and_checked_by_its_checksum() {
    let checkout = Checkout::shop();
    checkout.write("notes.md", "one\r\ntwo\r\nthree\r\n");
    checkout.write("empty.txt", "");
    checkout.write("image.png", [137, 0, 0, 0]);
    let read = |arguments: Value| checkout.call("get_source_text", arguments);
    let text = read(json!({"file": "notes.md", "startLine": 2, "endLine": 99}));
    check(
        &text,
        expect![[r#"
            2 lines, complete
            notes.md lines 2-3 of 3  checksum 9fc4c6bdc7e5374b
              2:two
              3:three"#]],
    );
    assert_eq!(read(json!({"file": "empty.txt"})), "0 lines, complete");
    let bad = [
        json!({"file": "notes.md", "startLine": 4}),
        json!({"file": "notes.md", "startLine": 3, "endLine": 2}),
        json!({"file": "image.png"}),
        json!({"file": "Shop"}),
        json!({}),
    ];
    check(
        &cases(bad, |arguments| read(arguments.clone())),
        expect![[r#"
            > {"file":"notes.md","startLine":4}
            position_invalid: notes.md has 3 lines, and no line 4
            Lines and columns start at 1; `endLine` is inclusive, and `endColumn` exclusive.
            > {"file":"notes.md","startLine":3,"endLine":2}
            position_invalid: the range ends in line 2, before it starts in line 3
            Lines and columns start at 1; `endLine` is inclusive, and `endColumn` exclusive.
            > {"file":"image.png"}
            file_unreadable: image.png is binary, or is UTF-16 without a byte order mark
            Name a text file.
            > {"file":"Shop"}
            file_unreadable: Shop is a folder
            Name a text file.
            > {}
            missing_argument: nothing is selected
            Give `symbol`, or `file` with an optional `startLine` and `endLine`, or `requests`.
        "#]],
    );

    let answer = checkout.call_json("get_source_text", json!({"symbol": "Cart.Count"}));
    let checked = json!({"file": "Shop/Cart.cs", "expectedChecksum": answer["lines"][0]["selection"]["checksum"]});
    check(
        &read(checked.clone()),
        expect![[r#"
            17 lines, complete
            Shop/Cart.cs lines 1-17 of 17  checksum 98059e123158c26d
              1:namespace Shop;
              2:
              3:public interface IBasket
              4:{
              5:    void Add(int id);
              6:}
              7:
              8:/// <summary>What a <b>customer</b> is buying.</summary>
              9:public class Cart : IBasket
              10:{
              11:    public int Count { get; set; }
              12:
              13:    /// <summary>Adds one item.</summary>
              14:    public void Add(int id) => Count++;
              15:
              16:    public void Add(string code) => Add(code.Length);
              17:}"#]],
    );
    checkout.write("Shop/Cart.cs", "class Cart { }");
    check(
        &read(checked),
        expect![[r#"
            content_changed: Shop/Cart.cs has checksum 91c9d294fb035f9e93a33f90fe57f5de6b85ba5cb80b438a5d24318111658169, not 98059e123158c26d1597f4b2f7b178398778b961846f5f2af47f46117b09859f
            Read it again without `expectedChecksum`."#]],
    );
}

#[test]
fn nothing_outside_the_root_is_read() {
    let checkout = Checkout::shop();
    let arguments = r#"{"file": "../Api/CartController.cs"}"#;
    let refusal = common_answer(["get_source_text", "inspect_file"], |tool| {
        checkout.run(&["--root", "Shop", "call", tool, arguments]).stdout
    });
    check(
        &refusal,
        expect![[r#"
            outside_root: <checkout>/Api/CartController.cs is outside the root <checkout>/Shop
            Use a path inside it, or start sharpsight with a --root that holds both.
        "#]],
    );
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
    check(
        &text,
        expect![[r#"
            2 lines, 3 failed requests, incomplete
            Api/CartController.cs lines 5-5 of 9  checksum 59949102ef3f0115
              5:    public void Post(Cart cart) => cart.Add(7);
            Shop/Cart.cs lines 11-11 of 17  Cart.Count  checksum 98059e123158c26d
              11:    public int Count { get; set; }
            requests[0] failed
              ambiguous_symbol: `Cart.Add` matches 2 symbols
              Call again with one of these:
                Cart.Add(int)
                Cart.Add(string)
            requests[2] failed
              invalid_argument: 7 is not an object
              A request is like {"symbol": "Cart.Add"} or {"file": "Cart.cs", "startLine": 1, "endLine": 9}.
            requests[3] failed
              unknown_argument: get_source_text has no argument `fil`
              The nearest is `file`. It takes symbol, project, file, startLine, endLine, startColumn, endColumn, declarationIndex, maxLines, expectedChecksum, requests, solution, format, maxOutputBytes, allowLargeOutput, offset, expectedSnapshotVersion."#]],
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
    check(
        &client.error("get_source_text", second),
        expect![[
            r#"{"code":"content_changed","message":"the code has changed since the previous page","hint":"Call again with `next` to resume at data.txt.","next":{"file":"data.txt","maxOutputBytes":4096,"format":"json","offset":0,"expectedSnapshotVersion":"<hash>:0:data.txt"}}"#
        ]],
    );
}

#[test]
fn matches_name_their_enclosing_symbol() {
    let checkout = Checkout::shop();
    let searches = [
        json!({"pattern": "CART().add("}),
        json!({"pattern": "CART", "caseSensitive": true}),
        json!({"pattern": "one item"}),
        json!({"pattern": r"add\(\d\);$", "useRegex": true, "project": "Api"}),
        json!({"pattern": "^", "useRegex": true, "project": "Tests"}),
        json!({"pattern": "Add(", "useRegex": true}),
    ];
    check(
        &cases(searches, |search| checkout.call("search_source", search.clone())),
        expect![[r#"
            > {"pattern":"CART().add("}
            1 matching line in 1 file, complete
            Tests/CartTests.cs
              3:36  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);
            > {"pattern":"CART","caseSensitive":true}
            0 matching lines, complete
            searched: C#, markup, JSON, project, .resx and .proto files
            > {"pattern":"one item"}
            1 matching line in 1 file, complete
            Shop/Cart.cs
              13:23  Cart.Add(int)  /// <summary>Adds one item.</summary>
            > {"pattern":"add\\(\\d\\);$","useRegex":true,"project":"Api"}
            2 matching lines in 1 file, complete
            Api/CartController.cs
              5:41  CartController.Post  public void Post(Cart cart) => cart.Add(7);
              6:47  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
            > {"pattern":"^","useRegex":true,"project":"Tests"}
            5 matching lines in 2 files, complete
            Tests/CartTests.cs
              1:1  CartTests  public class CartTests
              2:1  CartTests  {
              3:1  CartTests  public void Adds() => new Shop.Cart().Add(1);
              4:1  CartTests  }
            Tests/Tests.csproj
              1:1  <Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup><ItemGroup><ProjectReference Include="../Shop/Shop.…
            > {"pattern":"Add(","useRegex":true}
            invalid_pattern: `Add(` is not a valid regex: unclosed group
            Mend the regex, or leave `useRegex` off to find the text as it is.
        "#]],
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
    check(
        &text,
        expect![[r#"
            1 matching line in 1 file (2 hidden by includeGenerated), complete
            Page.razor
              1:4  <p>needle</p>"#]],
    );
    let text =
        checkout.call("search_source", json!({"pattern": "needle", "includeGenerated": true}));
    check(
        &text,
        expect![[r#"
            3 matching lines in 3 files, complete
            Code.cs
              2:7  Needle  class Needle { }
            Form.Designer.cs
              1:14  Form.n  class Form { Needle n; }
            Page.razor
              1:4  <p>needle</p>"#]],
    );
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
    check(
        &read("Shelf.Buy"),
        expect![[r#"
            4 lines, complete
            Shelf.razor lines 3-6 of 7  Shelf.Buy()  checksum 3ef3245aaa48fa21
              3:    void Buy()
              4:    {
              5:        Till.Ring();
              6:    }"#]],
    );
    check(
        &read("Shelf"),
        expect![[r#"
            7 lines, complete
            Shelf.razor lines 1-7 of 7  App.Shelf  checksum 3ef3245aaa48fa21
              1:<p>Hi</p>
              2:@code {
              3:    void Buy()
              4:    {
              5:        Till.Ring();
              6:    }
              7:}"#]],
    );
    check(
        &checkout.call("search_source", json!({"pattern": "Till."})),
        expect![[r#"
            1 matching line in 1 file, complete
            Shelf.razor
              5:9  Shelf.Buy  Till.Ring();"#]],
    );
    check(
        &checkout.call("find_callees", json!({"symbol": "Shelf.Buy"})),
        expect![[r#"
            App.Shelf.Buy()  Shelf.razor:3:10
            1 callee, complete
            Shelf.razor
              5:14 call  Till.Ring()  Code.cs:1"#]],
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
    check(
        &Checkout::of(ZOO).call("find_callees", json!({"symbol": "Keeper.Feed", "depth": 9})),
        expect![[r#"
            Keeper.Feed(Animal)  Code.cs:10:10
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
              System.Math: Abs, Max"#]],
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
    check(
        &checkout.call("find_callees", json!({"symbol": "Dog"})),
        expect![[r#"
            wrong_symbol_kind: Dog is a class; only a member or top-level statements have callees
            Name a type or a member, or look for one with find_symbols."#]],
    );
    checkout.write("Main.cs", "new Dog().Rest();");
    assert_eq!(callee_names(&checkout, "Program", 1), ["Dog.Dog()", "Dog.Rest()"]);
    check(
        &checkout.call("get_source_text", json!({"symbol": "Program"})),
        expect![[r#"
            1 line, complete
            Main.cs lines 1-1 of 1  Program  checksum 66afa2824822298c
              1:new Dog().Rest();"#]],
    );
}

#[test]
fn subscribers_may_run_and_unresolved_calls_are_shown_as_written() {
    let checkout = Checkout::of(ZOO);
    let text = checkout.call("find_callees", json!({"symbol": "Keeper.Finish", "depth": 2}));
    check(
        &text,
        expect![[r#"
            Keeper.Finish()  Code.cs:12:10
            2 callees, 1 external type, 1 unresolved, incomplete
            Code.cs
              12:22 may run via Keeper.Done  Keeper.Cheer()  Code.cs:14
              12:22 may run via Keeper.Done  a handler in Keeper.Watch()  Code.cs:13
            framework and packages
              System.Action: Invoke
            unresolved, undeclared name: declare it, or read the site
              Code.cs
                14:20  Keeper.Cheer  void Cheer() { Missing.Call(1); }"#]],
    );
}
