//! The graph, entry points and registrations.

use serde_json::{Value, json};

use crate::harness::{Checkout, assert_has, project};

pub const FIXTURE_ROUTES: [&str; 9] = [
    "* /Edit/{id:int?}",
    "DELETE /api/Books/{id:int}/Remove",
    "GET /api/Books",
    "GET /api/Books/all",
    "GET /api/loans/v2/{id:int}",
    "GET /api/ping",
    "GET /status",
    "HEAD /api/ping",
    "POST /api/loans/v2",
];

/// A line for each verb of each route, sorted. A page takes any verb, whichever handlers it has.
pub fn routes(checkout: &Checkout) -> Vec<String> {
    let answer = checkout.call_json("find_entrypoints", json!({}));
    let lines = |route: &Value| -> Vec<_> {
        let verbs = route["verbs"]
            .as_array()
            .filter(|_| route["kind"] != "page")
            .cloned()
            .unwrap_or(vec![json!("*")]);
        verbs
            .iter()
            .map(|verb| {
                format!("{} {}", verb.as_str().unwrap(), route["template"].as_str().unwrap())
            })
            .collect()
    };
    let mut found: Vec<_> = answer["routes"].as_array().unwrap().iter().flat_map(lines).collect();
    found.sort();
    found.dedup();
    found
}

fn web(code: &str, packages: &[&str]) -> Checkout {
    let checkout = Checkout::of(code);
    let items: String = packages
        .iter()
        .map(|name| format!(r#"<PackageReference Include="{name}" Version="1.0.0" />"#))
        .collect();
    let body = format!(
        "<PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup><ItemGroup>{items}</ItemGroup>"
    );
    checkout
        .write("App.csproj", project(&body).replace("Microsoft.NET.Sdk", "Microsoft.NET.Sdk.Web"));
    checkout
}

#[test]
fn routes_join_groups_helpers_constants_and_tokens() {
    let checkout = Checkout::fixture("pages");
    assert_eq!(routes(&checkout), FIXTURE_ROUTES);
    let request = |query: &str| checkout.call("find_entrypoints", json!({"query": query}));
    assert_has(&request("GET /api/loans/v2/7"), &["1 route", "Routes.FindLoan  authorize(member)"]);
    assert_has(&request("/status"), &["BooksController.Status  anonymous"]);
    assert_has(&request("PUT /api/ping"), &["no route takes this verb"]);
    assert_has(
        &checkout.call("find_entrypoints", json!({"sections": "middleware"})),
        &["9 UseRouting\n    10 UseAuthorization"],
    );
}

#[test]
fn a_missing_package_is_told_by_name_and_the_answer_says_so() {
    let checkout = web(
        "using MediatR;
        var app = WebApplication.Create();
        app.NewVersionedApi().MapGroup(\"orders\").MapPost(\"/\", Api.Place);
        static class Api { public static void Place(ISender sender) => sender.Send(new Order()); }
        record Order : IRequest;
        class Handler : IRequestHandler<Order> { public Task Handle(Order order, CancellationToken stop) => Store.Save(); }
        static class Store { public static Task Save() => Task.CompletedTask; }",
        &["MediatR", "Asp.Versioning.Http"],
    );
    assert_has(
        &checkout.call("find_entrypoints", json!({})),
        &[
            "POST /orders  Api.Place  (by name)",
            "message  Order  Handler.Handle",
            "a package is missing",
        ],
    );
    assert_has(
        &checkout.call("graph_path_find", json!({"from": "Api.Place", "to": "Store.Save"})),
        &["handled by Handler.Handle", "calls Store.Save"],
    );
}

#[test]
fn registrations_have_lifetimes_keys_consumers_and_captures() {
    let checkout = web(
        "using Microsoft.Extensions.DependencyInjection.Extensions;
        var services = WebApplication.CreateBuilder().Services;
        services.AddScoped<IStore, Store>();
        services.TryAddTransient(typeof(IBox<>), typeof(Box<>));
        services.AddKeyedSingleton<IStore>(\"cold\", (_, _) => new Store());
        services.AddTransient<Middle>();
        services.AddSingleton<Cache>();
        services.AddHttpClient<Client>();
        services.Configure<Settings>(_ => { });
        interface IStore; class Store : IStore; interface IBox<T>; class Box<T> : IBox<T>; class Client; class Settings;
        class Middle(IStore store); class Cache(Middle middle, IBox<int> box);",
        &[],
    );
    let expected = [
        "scoped IStore -> Store  1 consumer",
        "transient IBox<T> -> Box<T>",
        "singleton IStore -> Store  factory  key \"cold\"",
        "Client  HTTP client",
        "IOptions<Settings>",
        "Cache -> Middle -> IStore",
    ];
    assert_has(&checkout.call("find_registrations", json!({})), &expected);
    assert_has(
        &checkout.call("find_registrations", json!({"query": "IBox"})),
        &["1 registration", "\n    Cache"],
    );
}

#[test]
fn impact_and_paths_go_through_interfaces_and_failures_say_why() {
    let checkout = Checkout::shop();
    assert_has(
        &checkout.call("graph_impact_analysis", json!({"symbol": "Cart.Count"})),
        &["distance 2", "CartController", "CartTests"],
    );
    let path =
        |from: &str, to: &str| checkout.call("graph_path_find", json!({"from": from, "to": to}));
    assert_has(
        &path("CartController.Put", "Cart.Count"),
        &["calls IBasket.Add(int)  Api/CartController.cs:6", "implemented by Cart.Add(int)"],
    );
    assert_has(&path("Cart", "CartController"), &["no_path", "swap `from` and `to`"]);
    assert_has(&path("Cart", "Nothing"), &["symbol_not_found"]);
    assert_has(&path("Cart", "System.String"), &["wrong_symbol_kind", "compiled"]);
}

#[test]
fn a_scan_names_cycles_and_overwrites_only_its_own_files() {
    let checkout =
        Checkout::of("namespace A { class X { B.Y y; } } namespace B { class Y { A.X x; } }");
    let scan = |output: &str| checkout.call("project_scan", json!({"output": output}));
    assert_has(&scan("graph.mmd"), &["written to graph.mmd", "2 namespaces: A, B"]);
    assert_has(&checkout.read("graph.mmd"), &["n0 -->|1| n1"]);
    assert_has(&scan("graph.mmd"), &["written"]);
    checkout.write("settings.json", "{}");
    assert_has(&scan("settings.json"), &["write_failed", "holds something else"]);
    assert_has(&checkout.run(&["--read-only", "project-scan"]).stdout, &["not written"]);
    assert!(!checkout.root().join(".context-manager").exists());
}

#[test]
fn a_stored_graph_answers_only_when_no_solution_loads() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/graph-1.json");
    let (empty, shop) = (Checkout::empty(), Checkout::shop());
    shop.call("project_scan", json!({}));
    assert_eq!(shop.read(".context-manager/graph.json"), std::fs::read_to_string(stored).unwrap());
    let ask = |checkout: &Checkout, file: &str| {
        checkout.run(&["--graph", file, "graph-path-find", "CartController", "Shop.Cart"])
    };
    assert_has(&ask(&empty, stored).stdout, &["from the stored graph", "1 hop"]);
    assert!(!ask(&shop, stored).stdout.contains("stored"));
    let by_variable = empty
        .command(&["graph-get-dependencies", "Shop.Cart"])
        .env("CONTEXT_MANAGER_GRAPH_PATH", stored)
        .output();
    assert!(by_variable.unwrap().status.success());
    empty.write("bad.json", "{\"nodes\": 3}");
    assert_has(&ask(&empty, "bad.json").stderr, &["graph_unreadable", "it is no graph"]);
}
