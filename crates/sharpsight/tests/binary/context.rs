//! The tools that gather: a binding at a place, a member with what it uses, several files, several
//! questions.

use expect_test::expect;
use serde_json::json;

use crate::harness::Checkout;
use crate::snapshot::{cases, check};

#[test]
fn a_call_shows_its_overload_arguments_and_nullability() {
    let checkout = Checkout::of(
        "#nullable enable
using System.Linq;
class C {
    void Log(long level, string? text = null, params object[] rest) { }
    void Run(int[] items, string? name) {
        Log(1, name, 2, \"x\");
        items.Select(item => item * 2.0);
        Log(\"no\");
    }
}",
    );
    let at = |place: &str| checkout.call("get_symbol_detail", json!({"symbol": place}));
    check(
        &at("Code.cs:6:Log"),
        expect![[r#"
            C.Log(long, string?, object[])  Code.cs:4:10
            void Log(long level, string? text = null, params object[] rest)
            at Code.cs:6:9: Log(1, name, 2, "x")  void
              level: 1  int -> long (numeric)
              text: name  string?  maybe-null  parameter of line 5
              rest (params): 2  int -> object (boxing)
              rest (params): "x"  string -> object (reference)  not-null
            declared in Code.cs lines 4-4"#]],
    );
    check(
        &at("Code.cs:7:Select"),
        expect![[r#"
            System.Linq.Enumerable.Select<TSource, TResult>(IEnumerable<TSource>, Func<TSource, TResult>)  in System.Linq
            public static IEnumerable<TResult> Select<TSource, TResult>(this IEnumerable<TSource> source, Func<TSource, TResult> selector)
            at Code.cs:7:15: items.Select(item => item * 2.0)  IEnumerable<double>  not-null
              binds IEnumerable<double> Enumerable.Select<int, double>(this IEnumerable<int> source, Func<int, double> selector)  as an extension, TSource = int, TResult = double
              source (receiver): items  int[] -> IEnumerable<int> (reference)  not-null  parameter of line 5
              selector: item => item * 2.0  no type -> Func<int, double> (function)"#]],
    );
    check(
        &at("Code.cs:8:Log"),
        expect![[r#"
            at Code.cs:8:9: Log("no")
              argument: "no"  string  not-null
            unresolved `Log` at 8:9, no matching overload (CS1501): make the arguments fit a signature
              candidate C.Log(long, string?, object[])"#]],
    );
    check(
        &at("Code.cs:99:1"),
        expect![[r#"
            position_invalid: Code.cs has 10 lines, and no line 99
            Give file:line, file:line:column or file:line:name; lines and columns start at 1."#]],
    );
}

#[test]
fn documentation_is_inherited() {
    let checkout = Checkout::of(
        "interface I { /** <summary>Runs it.</summary><param name=\"n\">How often.</param> */ void Run(int n); }
        class A : I { /** <inheritdoc/> */ public void Run(int n) { } }
        class B { /** <inheritdoc cref=\"A.Run\"/> */ void Go(int n) { } }",
    );
    let details = cases(["A.Run", "B.Go"], |symbol| {
        checkout.call("get_symbol_detail", json!({"symbol": symbol}))
    });
    check(
        &details,
        expect![[r#"
            > A.Run
            A.Run(int)  Code.cs:2:56
            public void Run(int n)
            Runs it.
            param n: How often.
            implements I.Run(int)
            declared in Code.cs lines 2-2
            > B.Go
            B.Go(int)  Code.cs:3:58
            void Go(int n)
            Runs it.
            param n: How often.
            declared in Code.cs lines 3-3
        "#]],
    );
}

#[test]
fn a_members_context_follows_what_runs_and_says_what_it_left_out() {
    let checkout = Checkout::of(
        "class C {
    const int Max = 3;
    int Size { get => Read(); set => Write(); }
    int Read() => 0;
    void Write() { }
    void Idle() { }
    public static C operator +(C a, int b) => a;
    void Run(C other) { Size = Max; other += 1; System.Action later = () => Idle(); Local(); void Local() => _ = new C(1); }
    C(int seed) { }
}",
    );
    // Neither the getter's `Read` nor the lambda's `Idle` runs, so neither is shown.
    let text = checkout.call("get_member_context", json!({"symbol": "C.Run"}));
    check(
        &text,
        expect![[r#"
            C.Run(C)  Code.cs:8:10
            6 excerpts, complete
            5 dependencies
            not followed: 1 function that it declares or stores, and neither calls nor passes
            C.Run  Code.cs
              8:void Run(C other) { Size = Max; other += 1; System.Action later = () => Idle(); Local(); void Local() => _ = new C(1); }
            C.Size  write (set)  Code.cs
              3:int Size { get => Read(); set => Write(); }
            C.Max  read  Code.cs
              2:const int Max = 3;
            C.operator +  call  Code.cs
              7:public static C operator +(C a, int b) => a;
            C.C  new  Code.cs
              9:C(int seed) { }
            C.Write  call by C.Size  Code.cs
              5:void Write() { }"#]],
    );

    let cut = checkout.call("get_member_context", json!({"symbol": "C.Run", "maxDependencies": 1}));
    check(
        &cut,
        expect![[r#"
            C.Run(C)  Code.cs:8:10
            2 excerpts, incomplete
            1 dependency; 4 more past maxDependencies: C.Max, C.operator +, C.C, C.Write
            not followed: 1 function that it declares or stores, and neither calls nor passes
            C.Run  Code.cs
              8:void Run(C other) { Size = Max; other += 1; System.Action later = () => Idle(); Local(); void Local() => _ = new C(1); }
            C.Size  write (set)  Code.cs
              3:int Size { get => Read(); set => Write(); }"#]],
    );
}

#[test]
fn one_bad_file_among_several_costs_only_itself() {
    let files = json!({"files": ["Api/CartController.cs", "Shop/Cart.cs", "Absent.cs"]});
    check(
        &Checkout::shop().call("inspect_context", files),
        expect![[r#"
            2 references, 1 failed file, 12 declarations, incomplete
            references
              CartController -> IBasket  body, parameter  uses Add
              CartController -> Cart  body, parameter  uses Add
            Absent.cs failed
              file_not_found: Absent.cs does not exist
              Give a path relative to the solution's folder, or an absolute one.
            Api/CartController.cs
              3-9 public class CartController
                5 public void Post(Cart cart)
                6 public void Put(IBasket basket)
                7 public void Scan(Cart cart)
                8 public void Retry(Cart cart)
            Shop/Cart.cs
              1-17 namespace Shop
              3-6 public interface IBasket
                5 void Add(int id)
              8-17 public class Cart : IBasket
                11 public int Count { get; set; }
                13-14 public void Add(int id)
                16 public void Add(string code)"#]],
    );
}

#[test]
fn only_the_sections_that_are_asked_for_are_given() {
    let checkout = Checkout::shop();
    let all = checkout.call_json("analyze_symbol", json!({"symbol": "IBasket.Add"}));
    assert_eq!(
        [&all["referencesTotal"], &all["implementationsTotal"], &all["testReferenceCount"]],
        [4, 1, 1]
    );
    let some = checkout
        .call_json("analyze_symbol", json!({"symbol": "IBasket.Add", "sections": ["callers"]}));
    assert!(
        some["callers"].is_array()
            && some["references"].is_null()
            && some["implementations"].is_null()
    );
}
