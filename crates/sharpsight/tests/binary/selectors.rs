//! How a name, an id or a place selects a symbol.

use expect_test::expect;
use serde_json::json;

use crate::harness::Checkout;
use crate::snapshot::{check, common_answer};

#[test]
fn every_form_of_selector_finds_the_symbol() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    let spellings = [
        "M:Shop.Cart.Add(System.Int32)",
        "Shop.Cart.Add(int)",
        "Cart.Add(Int32 id)",
        "global::Shop.Cart.Add(System.Int32)",
    ];
    let places = [
        "Shop/Cart.cs:14",
        "Shop/Cart.cs:13",
        "Shop/Cart.cs:14:18",
        "Shop/Cart.cs:14:Add",
        "Cart.cs:16:37",
        "Api/CartController.cs:5:Add",
    ];
    for symbol in spellings.into_iter().chain(places) {
        let answer = client.call_json("get_symbol_detail", json!({"symbol": symbol}));
        assert_eq!(answer["symbol"]["id"], "M:Shop.Cart.Add(System.Int32)", "{symbol}: {answer}");
    }
}

const NAMESAKES: &str = "namespace A { class Box { public Box() {} public Box(int size) {} public void Put(B.Item item) {} public void Put(C.Item item) {} }
class Box<T> { public T this[int index] => default; public static Box<T> operator +(Box<T> a, Box<T> b) => a; public static implicit operator int(Box<T> box) => 0; }
class Crate : Box, System.IDisposable { static Crate() {} void System.IDisposable.Dispose() {} class Lid {} } }
namespace B { class Item {} record Pair(int Left); }
namespace C { class Item {} }";

#[test]
fn the_closest_match_wins_and_a_tie_gives_the_candidates() {
    let checkout = Checkout::of(NAMESAKES);
    let mut client = checkout.serve(&[]);
    let expected = [
        ("Box", "T:A.Box"),
        ("Box<>", "T:A.Box`1"),
        ("Box(int)", "M:A.Box.#ctor(System.Int32)"),
        ("A.Box()", "M:A.Box.#ctor"),
        ("Box.this[int]", "P:A.Box`1.Item(System.Int32)"),
        ("Box.operator +", "M:A.Box`1.op_Addition(A.Box{`0},A.Box{`0})"),
        ("Crate.Put(B.Item)", "M:A.Box.Put(B.Item)"),
        ("Crate.Dispose", "M:A.Crate.System#IDisposable#Dispose"),
        ("Left", "P:B.Pair.Left"),
        ("B", "N:B"),
        ("string.IsNullOrEmpty", "M:System.String.IsNullOrEmpty(System.String)"),
        ("Dictionary<,>.KeyCollection", "T:System.Collections.Generic.Dictionary`2.KeyCollection"),
    ];
    for (symbol, id) in expected {
        let answer = client.call_json("get_symbol_detail", json!({"symbol": symbol}));
        assert_eq!(answer["symbol"]["id"], id, "{symbol}: {answer}");
    }
    let mut candidates = |symbol: &str| {
        client.call_json("find_references", json!({"symbol": symbol}))["candidates"].take()
    };
    assert_eq!(candidates("Item"), json!(["B.Item", "C.Item"]));
    assert_eq!(candidates("Put"), json!(["Box.Put(B.Item)", "Box.Put(C.Item)"]));
}

#[test]
fn whatever_is_printed_is_accepted_back() {
    let checkout = Checkout::of(&NAMESAKES.replace("Put(C.Item", "Take(C.Item"));
    let mut client = checkout.serve(&[]);
    let mut all = |arguments| {
        client.call_json("find_symbols", arguments)["symbols"].as_array().unwrap().clone()
    };
    let symbols =
        [all(json!({"pattern": "*"})), all(json!({"pattern": "*", "kind": "constructor"}))]
            .concat();
    assert!(symbols.len() > 15);
    for symbol in symbols {
        for written in [
            symbol["id"].clone(),
            symbol["name"].clone(),
            json!(format!("Code.cs:{}:{}", symbol["line"], symbol["column"])),
        ] {
            let answer = client.call_json("get_symbol_detail", json!({"symbol": written}));
            assert_eq!(answer["symbol"]["id"], symbol["id"], "{written}: {answer}");
        }
    }
}

#[test]
fn project_says_whose_symbol_is_meant() {
    let checkout = Checkout::shop();
    checkout.write("Api/Startup.cs", "class Startup {}");
    checkout.write("Tests/Startup.cs", "class Startup {}");
    let ambiguous = checkout.call_json("get_symbol_detail", json!({"symbol": "Startup"}));
    assert_eq!(ambiguous["candidates"], json!(["Api/Startup.cs:1:7", "Tests/Startup.cs:1:7"]));
    let detail = common_answer(["tests", "Tests/Tests.csproj", "Tests(net8.0)"], |project| {
        checkout.call("get_symbol_detail", json!({"symbol": "Startup", "project": project}))
    });
    check(
        &detail,
        expect![[r#"
            Startup  Tests/Startup.cs:1:7
            class Startup
            0 members
            declared in Tests/Startup.cs lines 1-1"#]],
    );
}
