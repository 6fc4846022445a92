//! `change_signature`.

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::harness::{Checkout, project, reference, solution};
use crate::snapshot::{case, check_file};

/// Previews some changes. Each is a symbol, its new parameters, and any other arguments.
fn previews(checkout: &Checkout, changes: &[(&str, &str, Value)]) -> String {
    let preview = |(symbol, parameters, more): &(&str, &str, Value)| {
        let mut arguments = json!({"symbol": symbol, "parameters": parameters});
        let more = more.as_object().cloned().unwrap_or_default();
        let input = format!("{symbol} ({parameters}) {}", Value::from(more.clone()));
        arguments.as_object_mut().unwrap().extend(more);
        case(input.trim_end_matches("{}"), &checkout.call("change_signature", arguments))
    };
    changes.iter().map(preview).collect()
}

const PLAIN: Value = Value::Null;

#[test]
fn calls_keep_their_evaluations_and_their_layout() {
    let checkout = Checkout::of(
        r#"using System;
using System.Linq.Expressions;
class Till
{
    int count;
    int Next() => ++count;
    int Count => count;
    void Pay(int card, int sum, string note = "none") { }
    void Log(string format, params object[] values) { }
    T Make<T>(T sample, int size) => default;
    void Print(int n) { }
    void Print(int n, long width) { }
    void Use(int a)
    {
        Pay(a, Count);
        Pay(Next(), Count, "x");
        Pay(sum: Next(), card: Next());
        Pay(
            a, // the card
            2 /* cents */);
        Log("a", 1, 2);
        Log("b");
        Make("x", 1);
        Print(1);
        Expression<Action> tree = () => Log("c", 3);
    }
}
"#,
    );
    let answers = previews(
        &checkout,
        &[
            ("Till.Pay", r#"int sum, int card, string note = "none""#, PLAIN),
            ("Till.Pay", r#"int sum, string note = "none""#, PLAIN),
            ("Till.Pay", "int card, int cents, string note", PLAIN),
            (
                "Till.Pay",
                r#"int card, int sum, string note = "none", bool all = false"#,
                json!({"arguments": ["all=true"]}),
            ),
            (
                "Till.Pay",
                r#"int card, TimeSpan sum, string note = "none""#,
                json!({"arguments": ["sum=TimeSpan.FromDays(sum)"]}),
            ),
            ("Till.Log", "string format, int level = 0, params object[] values", PLAIN),
            ("Till.Log", "object[] values, string format", PLAIN),
            ("Till.Make", "int size", PLAIN),
            ("Till.Print(int)", "int n, Uri place", PLAIN),
            ("Till.Print(int)", "int n, object width", json!({"arguments": ["width=2"]})),
            ("Till.Use", "", PLAIN),
        ],
    );
    check_file(&answers, expect_file!["snapshots/signatures/calls.txt"]);
}

#[test]
fn relatives_and_doc_comments_change_together() {
    let checkout = Checkout::of(
        r#"using System.Collections.Generic;
interface IStore<T>
{
    /// <summary>Puts <paramref name="item"/> under <paramref name="key"/>.</summary>
    /// <param name="item">What to put.</param>
    /// <param name="key">Where,
    /// on two lines.</param>
    void Put(T item, int key);
}
class Store : IStore<string>
{
    public virtual void Put(string text, int key) { }
}
class Cache : Store, IStore<long>
{
    /// <see cref="Store.Put(string, int)"/>
    public override void Put(string item, int key) => base.Put(item, key: key);
    void IStore<long>.Put(long item, int key) { }
    public override bool Equals(object other) => true;
    public override int GetHashCode() => 0;
    int Sum(List<int> items) { foreach (var item in items) { } return items.Count + items[0]; }
    object Pair(int id) => new { id, same = (id, 1).id };
}
partial class Half { partial void Hook(int a); void Run() => Hook(1); }
partial class Half { partial void Hook(int a) { } }
static class Texts
{
    public static string Cut(this string text, int length) => text;
    static string Use(string s) => s.Cut(1).Cut(2);
}
"#,
    );
    let answers = previews(
        &checkout,
        &[
            ("IStore.Put", "int slot, T item, T[] others = null", PLAIN),
            ("IStore.Put", "T item", PLAIN),
            ("Cache.Equals", "object other, bool deep", PLAIN),
            ("Cache.Equals", "object obj", PLAIN),
            ("Cache.Sum", "IReadOnlyList<int> items", PLAIN),
            ("Cache.Pair", "int key", PLAIN),
            ("Half.Hook", "int b, CancellationToken token = default", PLAIN),
            ("Texts.Cut", "this string text, bool dots, int length", PLAIN),
            ("Texts.Cut", "int length, string text", PLAIN),
        ],
    );
    check_file(&answers, expect_file!["snapshots/signatures/relatives.txt"]);
}

#[test]
fn every_kind_of_function_can_be_changed() {
    let checkout = Checkout::of(
        r#"using System;
using System.Linq;
record Point(int X, int Y);
class Shape(string name) { public Shape() : this("none") { } public string Name => name; }
class Base { public Base() { } }
class Derived : Base
{
    public Derived(int size)
    {
    }
}
class Primary(int size) : Base;
class MarkAttribute : Attribute { public MarkAttribute() { } public int Order { get; set; } }
delegate void Changed(int from, int to);
[Mark]
class Grid
{
    event Changed Moved;
    int this[int row, int column] => row;
    static int Parse(string text) => 0;
    void OnMoved(int a, int b) { }
    void Show(int a, int b) { }
    [Mark(Order = 1)]
    void Use(Point point, string[] lines)
    {
        var (x, _) = point;
        Point other = new(1, 2) { Y = point.Y };
        if (point is (0, _)) { }
        _ = this[1, 2];
        _ = lines.Select(Parse);
        Moved += OnMoved;
        Moved -= OnMoved;
        Changed lambda = (a, b) => { }, group = Show;
        Moved?.Invoke(1, 2);
        lambda(3, to: 4);
        int Twice(int n) => n * 2;
        Twice(new Shape("a").Name.Length);
    }
}
"#,
    );
    let answers = previews(
        &checkout,
        &[
            ("Point", "int Top, int X, int Z = 0", PLAIN),
            ("Shape", "int sides, string title", json!({"arguments": ["sides=4"]})),
            ("Base", "int size", PLAIN),
            ("MarkAttribute", "string why", json!({"arguments": ["why=\"old\""]})),
            ("Changed", "int to, int from, bool isUndo", PLAIN),
            ("Code.cs:19", "int column, int row", PLAIN),
            ("Grid.Parse", "string text, bool isStrict", PLAIN),
            ("Grid.OnMoved", "int a", PLAIN),
            ("Code.cs:36", "int number, int times = 2", PLAIN),
        ],
    );
    check_file(&answers, expect_file!["snapshots/signatures/kinds.txt"]);
}

fn layered() -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Core", "Web"]));
    checkout.write("Core/Core.csproj", project(""));
    checkout.write("Web/Web.csproj", project(&reference("Core")).replace("NET.Sdk", "NET.Sdk.Web"));
    checkout.write(
        "Core/Orders.cs",
        r#"using System;
using System.Linq;

namespace Core;

public class Repository { public int Load(int id) => id; }
public interface IOrders { int Total(int[] ids, bool all = false); }
public class NoOrders : IOrders { public int Total(int[] ids, bool all = false) => 0; }
public class Orders(Repository repository) : IOrders, IDisposable
{
    public int Total(int[] ids, bool all = false) => ids.Select(repository.Load).Sum(id => First(id));
    int First(int id) => id > 0 ? First(id - 1) : repository.Load(id);
    public int Stoppable(System.Threading.CancellationToken stop) => First(1);
    public int Latest => First(2);
    public void Dispose() => First(3);
}
"#,
    );
    checkout.write(
        "Web/Program.cs",
        r#"using Core;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Mvc;

var app = WebApplication.Create();
app.MapGet("/total", (IOrders orders) => orders.Total([1]));
app.MapControllers();

[ApiController]
public class OrdersController(IOrders orders) : ControllerBase
{
    [HttpGet("orders/{id}")]
    public int Get(int id, [FromQuery] bool all) => orders.Total([id]);
}
"#,
    );
    checkout
}

#[test]
fn a_parameter_is_propagated_up_to_the_entry_points() {
    let checkout = layered();
    let token = "int id, CancellationToken cancellationToken";
    let answers = previews(
        &checkout,
        &[
            (
                "Repository.Load",
                "int id, string tenant",
                json!({"propagate": true, "arguments": ["tenant=\"main\""]}),
            ),
            ("Repository.Load", token, json!({"propagate": true, "applyEdits": true})),
        ],
    );
    check_file(&answers, expect_file!["snapshots/signatures/propagation.txt"]);
    assert!(
        checkout.read("Web/Program.cs").contains("bool all, CancellationToken cancellationToken)")
    );
}

#[test]
fn a_name_that_requests_use_is_a_risk_unless_its_route_follows() {
    let answers = previews(
        &layered(),
        &[
            ("OrdersController.Get", "int number, bool all", PLAIN),
            ("OrdersController.Get", "int id, bool every", PLAIN),
            ("OrdersController.Get", "int id", PLAIN),
        ],
    );
    check_file(&answers, expect_file!["snapshots/signatures/risks.txt"]);
}

#[test]
fn razor_is_edited_in_its_markup() {
    let checkout = Checkout::empty();
    checkout.write("App.csproj", project("").replace("NET.Sdk", "NET.Sdk.Web"));
    checkout.write(
        "Prices.cs",
        "public static class Prices { public static string Show(int sum, string unit) => unit; }\n",
    );
    checkout.write(
        "Cart.razor",
        "@using Microsoft.AspNetCore.Components.Web\n<p>@Prices.Show(1, \"EUR\")</p>\n<button @onclick=\"Save\">Save</button>\n@code {\n    void Save() { }\n}\n",
    );
    let changes =
        [("Prices.Show", "string unit, int sum", PLAIN), ("Cart.Save", "bool isDraft", PLAIN)];
    check_file(&previews(&checkout, &changes), expect_file!["snapshots/signatures/razor.txt"]);
}

#[test]
fn a_getter_or_a_captured_variable_can_tie_arguments_to_their_order() {
    let checkout = Checkout::of(
        r#"class Queue
{
    int position;
    int Next => ++position;
    int Last { get { return position; } }
    static int Read(out int n) => n = 1;
    void Pair(int a, int b) { }
    void Use(int n)
    {
        int Bump() => ++n;
        Pair(Next, Last);
        Pair(Last, n);
        Pair(Bump(), n);
        Pair(Read(out var read), read);
#if NEVER
        Pair(1);
        Pair(1, 2);
#endif
    }
}
"#,
    );
    let changes = [("Queue.Pair", "int b, int a", PLAIN), ("Queue.Pair", "int b", PLAIN)];
    check_file(&previews(&checkout, &changes), expect_file!["snapshots/signatures/effects.txt"]);
}

#[test]
fn a_bad_request_is_an_error() {
    let checkout = Checkout::of("class Cart { int size; void Add(int n) { } }");
    let mut client = checkout.serve(&[]);
    let requests = [
        json!({"symbol": "Cart.Add", "parameters": "int"}),
        json!({"symbol": "Cart.Add", "parameters": "int a, int a"}),
        json!({"symbol": "Cart.Add", "parameters": "int n", "arguments": ["m=1"]}),
        json!({"symbol": "Cart.Add", "parameters": "int n", "arguments": ["n=1, 2"]}),
        json!({"symbol": "Cart.size", "parameters": "int n"}),
        json!({"symbol": "Cart", "parameters": "int n"}),
    ];
    let answers =
        crate::snapshot::cases(requests, |it| client.error("change_signature", it.clone()));
    check_file(&answers, expect_file!["snapshots/signatures/errors.txt"]);
}

#[test]
fn what_compiles_and_runs_otherwise_is_told() {
    let cases = [
        (
            r#"[System.Runtime.InteropServices.DllImport("c")] static extern int F(int a, int b);"#,
            "int b, int a",
            "must match native code",
        ),
        ("double F(int a) => a / 2;", "double a", "an operator may give another result"),
        (
            "int F(int a = 2) => a; int M() => F();",
            "int a = 7",
            "calls that leave out `a` now get `7`",
        ),
        ("void F(int a, int b) { } void M(string s) => F(1, int.Parse(s));", "int a", "refused"),
        (
            "void F(int a) { } void M(System.Collections.Generic.List<System.Action<int>> all) { all.Add(F); all.Remove(F); }",
            "int a, int b = 0",
            "no longer equal",
        ),
    ];
    for (members, parameters, expected) in cases {
        let checkout = Checkout::of(&format!("class A {{ {members} }}"));
        let answer =
            checkout.call("change_signature", json!({"symbol": "A.F", "parameters": parameters}));
        assert!(answer.contains(expected), "{members}: {answer}");
    }
}

#[test]
fn a_mocks_setup_matches_any_value_of_the_new_parameter() {
    let checkout = Checkout::of(
        "static class It { public static T IsAny<T>() => default!; }\n\
         class A { void F(int a) { } void M() => F(It.IsAny<int>()); }",
    );
    let answer =
        checkout.call("change_signature", json!({"symbol": "A.F", "parameters": "int a, bool b"}));
    assert!(answer.contains("F(It.IsAny<int>(), It.IsAny<bool>())"), "{answer}");
}

#[test]
fn a_namesake_before_a_dot_in_inactive_code_is_no_risk() {
    let code = "class A\n{\n    void Enrich() { }\n#if NEVER\n    void B(Setup setup) => setup.Enrich.With();\n#endif\n}\n";
    let arguments = serde_json::json!({"symbol": "A.Enrich", "parameters": "int size"});
    assert_eq!(
        crate::harness::Checkout::of(code).call_json("change_signature", arguments)["safe"],
        true
    );
}
