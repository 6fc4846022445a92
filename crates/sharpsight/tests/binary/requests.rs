//! A request as a selector.

use expect_test::expect;
use serde_json::json;

use crate::harness::Checkout;
use crate::snapshot::{cases, check};
use crate::system::web;

fn orders() -> Checkout {
    web(
        r#"var app = WebApplication.Create();
var api = app.MapGroup("/api");
api.MapGet("/orders", () => Store.All());
api.MapPut("/orders/{id:int}", (int id) =>
{
    Audit();
    return Store.Save(id);
});
api.MapDelete("/orders/{id}", Store.Remove);
api.MapPost("/twice", Store.All);
api.MapPost("/twice", Store.Remove);
app.MapHealthChecks("/health");
void Audit() => Store.Log();
static class Store {
    public static int All() => 1;
    public static int Save(int id) => id;
    public static void Remove(int id) => Log();
    public static void Log() { }
}"#,
        &[],
    )
}

#[test]
fn a_request_selects_its_handler_or_says_why_not() {
    let checkout = orders();
    let requests = [
        "DELETE /api/orders/7",
        "PATCH /api/orders/7",
        "GET /api/order",
        "POST /api/twice",
        "GET /health",
    ];
    check(
        &cases(requests, |it| checkout.call("find_callees", json!({"symbol": it}))),
        expect![[r#"
        > DELETE /api/orders/7
        Store.Remove(int)  Code.cs:17:24
        1 callee, complete
        Code.cs
          17:42 call  Store.Log()  Code.cs:18
        > PATCH /api/orders/7
        symbol_not_found: no route that was found serves `PATCH /api/orders/7`: see find_entrypoints
        The nearest are:
          PUT /api/orders/{id:int}
          DELETE /api/orders/{id}
        > GET /api/order
        symbol_not_found: no route that was found serves `GET /api/order`: see find_entrypoints
        The nearest are:
          GET /api/orders
        > POST /api/twice
        ambiguous_symbol: `POST /api/twice` matches 2 routes
        Call again with one of these:
          Store.All
          Store.Remove
        > GET /health
        wrong_symbol_kind: `GET /health` is mapped at Code.cs:12:5, to no code that was found
        Name a type or a member, or look for one with find_symbols.
    "#]],
    );
}

#[test]
fn a_request_that_a_lambda_serves_selects_that_lambda_alone() {
    let checkout = orders();
    let request = "PUT /api/orders/7";
    let tools = ["find_callees", "get_source_text", "get_member_context", "find_callers"];
    check(
        &cases(tools, |tool| checkout.call(tool, json!({"symbol": request}))),
        expect![[r#"
            > find_callees
            lambda in Program  Code.cs:4:32
            2 callees, complete
            Code.cs
              7:18 call  Store.Save(int)  Code.cs:16
              13:23 call  Store.Log()  Code.cs:18
            > get_source_text
            5 lines, complete
            Code.cs lines 4-8 of 19  lambda in Program  checksum 91e3200c7c22695f
              4:api.MapPut("/orders/{id:int}", (int id) =>
              5:{
              6:    Audit();
              7:    return Store.Save(id);
              8:});
            > get_member_context
            lambda in Program  Code.cs:4:32
            3 excerpts, complete
            2 dependencies
            lambda in Program  Code.cs
              4:api.MapPut("/orders/{id:int}", (int id) =>
              5:{
              6:    Audit();
              7:    return Store.Save(id);
              8:});
            Store.Save  call  Code.cs
              16:public static int Save(int id) => id;
            Store.Log  call  Code.cs
              18:public static void Log() { }
            > find_callers
            wrong_symbol_kind: the request is served by a lambda at Code.cs:4:32, which nothing else can name
            get_source_text, get_member_context, find_callees, get_test_targets and the `from` of graph_path_find take it.
        "#]],
    );
    let path = |to: &_| checkout.call("graph_path_find", json!({"from": request, "to": to}));
    check(
        &cases(["Store.Log", "Store.All"], path),
        expect![[r#"
            > Store.Log
            Program
            1 hop, complete
            calls Store.Log()  Code.cs:13
            > Store.All
            no_path: no path leads from Program to Store.All(); it reaches 2 others
            graph_get_dependencies and find_callees show what it does reach.
        "#]],
    );
}
