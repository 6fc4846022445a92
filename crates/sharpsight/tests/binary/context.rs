//! The tools that gather: a binding at a place, a member with what it uses, several files, several
//! questions.

use serde_json::json;

use crate::harness::{Checkout, assert_has};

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
    assert_has(
        &at("Code.cs:6:Log"),
        &["level: 1  int -> long", "text: name  string?  maybe-null", "rest (params"],
    );
    assert_has(&at("Code.cs:7:Select"), &["as an extension", "TSource = int, TResult = double"]);
    assert_has(&at("Code.cs:8:Log"), &["no matching overload", "candidate C.Log("]);
    assert_has(&at("Code.cs:99:1"), &["position_invalid"]);
}

#[test]
fn documentation_is_inherited() {
    let checkout = Checkout::of(
        "interface I { /** <summary>Runs it.</summary><param name=\"n\">How often.</param> */ void Run(int n); }
        class A : I { /** <inheritdoc/> */ public void Run(int n) { } }
        class B { /** <inheritdoc cref=\"A.Run\"/> */ void Go(int n) { } }",
    );
    for symbol in ["A.Run", "B.Go"] {
        assert_has(
            &checkout.call("get_symbol_detail", json!({"symbol": symbol})),
            &["Runs it.", "param n: How often."],
        );
    }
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
    let text = checkout.call("get_member_context", json!({"symbol": "C.Run"}));
    assert_has(
        &text,
        &[
            "C.Size  write (set)",
            "C.Write",
            "C.Max",
            "operator +",
            "C(int seed)",
            "not followed: 1 function",
        ],
    );
    assert!(!text.contains("int Read()") && !text.contains("void Idle()"), "{text}");
    let cut = checkout.call("get_member_context", json!({"symbol": "C.Run", "maxDependencies": 1}));
    assert_has(&cut, &["more past maxDependencies", "incomplete"]);
}

#[test]
fn one_bad_file_among_several_costs_only_itself() {
    let files = json!({"files": ["Api/CartController.cs", "Shop/Cart.cs", "Absent.cs"]});
    assert_has(
        &Checkout::shop().call("inspect_context", files),
        &["CartController -> Cart", "uses Add", "Absent.cs failed", "file_not_found"],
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
