//! The graph, entry points and registrations.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, project, reference, solution};
use crate::snapshot::check;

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

pub fn web(code: &str, packages: &[&str]) -> Checkout {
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
    check(
        &request("GET /api/loans/v2/7"),
        expect![[r#"
            1 route, complete
            Routes.cs
              13 GET /api/loans/v2/{id:int}  Routes.FindLoan  authorize(member)"#]],
    );
    check(
        &request("/status"),
        expect![[r#"
            1 route, complete
            Routes.cs
              33 GET /status  BooksController.Status  anonymous"#]],
    );
    check(
        &request("PUT /api/ping"),
        expect![[r#"
            1 route, complete
            no route takes this verb; listed are those of the same path
            Program.cs
              15 GET|HEAD /api/ping  lambda"#]],
    );
    check(
        &checkout.call("find_entrypoints", json!({"sections": "middleware"})),
        expect![[r#"
            2 middleware, complete
            middleware of Pages
              Program.cs
                9 UseRouting
                10 UseAuthorization"#]],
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
    check(
        &checkout.call("find_entrypoints", json!({})),
        expect![[r#"
            1 route, 1 main, 1 handler, complete
            2 (by name): a package is missing, so told by the project's references, usings and names
            Code.cs
              3 POST /orders  Api.Place  (by name)
            mains
              Code.cs
                2 top-level statements  Program
            handlers
              Code.cs
                6 message  Order  Handler.Handle  (by name)"#]],
    );
    check(
        &checkout.call("graph_path_find", json!({"from": "Api.Place", "to": "Store.Save"})),
        expect![[r#"
            Api.Place(ISender)  Code.cs:4:47
            3 hops, complete
            calls Order  Code.cs:4
            handled by Handler.Handle(Order, CancellationToken)  Code.cs:6
            calls Store.Save()  Code.cs:6"#]],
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

    check(
        &checkout.call("find_registrations", json!({})),
        expect![[r#"
            7 registrations, 1 captured scoped service, complete
            Code.cs
              3 scoped IStore -> Store  1 consumer
              4 transient IBox<T> -> Box<T>  open generic  TryAddTransient  1 consumer
              5 singleton IStore -> Store  factory  key "cold"
              6 transient Middle  1 consumer
              7 singleton Cache
              8 transient Client  HTTP client
              9 IOptions<Settings>  options
            singletons that capture a scoped service
              Code.cs
                7 Cache -> Middle -> IStore  scoped at Code.cs:3"#]],
    );
    check(
        &checkout.call("find_registrations", json!({"query": "IBox"})),
        expect![[r#"
            1 registration, complete
            Code.cs
              4 transient IBox<T> -> Box<T>  open generic  TryAddTransient  1 consumer
                Cache  Code.cs:11"#]],
    );
}

#[test]
fn a_service_is_its_type_in_any_framework_and_not_another_assembly_s_of_that_name() {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["App", "Billing", "Legacy"]));
    let application = project(&(reference("Billing") + &reference("Legacy")));
    checkout.write("App/App.csproj", application.replace("NET.Sdk", "NET.Sdk.Web"));
    checkout.write(
        "App/Program.cs",
        "using Microsoft.Extensions.DependencyInjection;
        using Shop;
        var services = Microsoft.AspNetCore.Builder.WebApplication.CreateBuilder().Services;
        services.AddScoped<IClock, Clock>();
        services.AddScoped<System.IComparable<IClock>, Clock>();
        services.AddSingleton<Invoices>();
        services.AddSingleton<Archive>();
        class Clock : IClock, System.IComparable<IClock> { public int CompareTo(IClock it) => 0; }",
    );
    checkout.write("Billing/Billing.csproj", project("").replace("net8.0", "netstandard2.0"));
    checkout.write(
        "Billing/Invoices.cs",
        "namespace Shop {
            public interface IClock { }
            public class Invoices { public Invoices(IClock clock) { } }
            public class Sorter { public Sorter(System.IComparable<IClock> order) { } }
        }",
    );
    checkout.write("Legacy/Legacy.csproj", project(""));
    checkout.write(
        "Legacy/Archive.cs",
        "namespace Shop;
        interface IClock;
        public class Archive { internal Archive(IClock clock) { } }",
    );

    check(
        &checkout.call("find_registrations", json!({"query": "IClock"})),
        expect![[r#"
        2 registrations, 1 captured scoped service, complete
        App/Program.cs
          4 scoped IClock -> Clock  1 consumer
            Invoices  Billing/Invoices.cs:3
          5 scoped IComparable<IClock> -> Clock  1 consumer
            Sorter  Billing/Invoices.cs:4
        singletons that capture a scoped service
          App/Program.cs
            6 Invoices -> IClock  scoped at App/Program.cs:4"#]],
    );
}

#[test]
fn types_of_one_name_in_two_namespaces_are_two_services_keys_and_messages() {
    let checkout = web(
        "using MediatR;
        var services = WebApplication.CreateBuilder().Services;
        Setup.Add<Orders.Store>(services);
        Setup.Add<Users.Store>(services);
        services.AddKeyedScoped<Cache>(Orders.Tier.Cold);
        static class Setup {
            public static void Add<T>(IServiceCollection it) where T : class => it.AddScoped<T>();
        }
        class Cache;
        class Checkout(Orders.Store store, [FromKeyedServices(Orders.Tier.Cold)] Cache cache);
        class Login(Users.Store store, [FromKeyedServices(Users.Tier.Cold)] Cache cache);
        class Audit : INotificationHandler<Orders.Added>, INotificationHandler<Users.Added> {
            public void Handle(Orders.Added added) { }
            public void Handle(Users.Added added) { }
        }
        namespace Orders { class Store; enum Tier { Cold } record Added; }
        namespace Users { class Store; enum Tier { Cold } record Added; }",
        &["MediatR"],
    );

    check(
        &checkout.call("find_registrations", json!({"query": "Store"})),
        expect![[r#"
            2 registrations, complete
            Code.cs
              7 scoped Store  from Code.cs:3  1 consumer
                Checkout  Code.cs:10
              7 scoped Store  from Code.cs:4  1 consumer
                Login  Code.cs:11"#]],
    );
    check(
        &checkout.call("find_registrations", json!({"query": "Cache"})),
        expect![[r#"
        1 registration, complete
        Code.cs
          5 scoped Cache  key Tier.Cold  1 consumer
            Checkout  Code.cs:10"#]],
    );
    let answer = checkout.call_json("find_entrypoints", json!({}));
    let handlers = answer["handlers"].as_array().unwrap();
    let ids: Vec<_> = handlers.iter().map(|it| it["handlerId"].as_str().unwrap()).collect();
    assert_eq!(ids, ["M:Audit.Handle(Orders.Added)", "M:Audit.Handle(Users.Added)"]);
}

#[test]
fn impact_and_paths_go_through_interfaces_and_failures_say_why() {
    let checkout = Checkout::shop();
    check(
        &checkout.call("graph_impact_analysis", json!({"symbol": "Cart.Count"})),
        expect![[r#"
            Shop.Cart.Count  Shop/Cart.cs:11:16
            3 affected types in 3 files, complete
            distance 1
              Shop.Cart  references Cart.Count
            distance 2
              CartController  calls Cart.Add
              CartTests  calls Cart.Add  test"#]],
    );
    let path =
        |from: &str, to: &str| checkout.call("graph_path_find", json!({"from": from, "to": to}));
    check(
        &path("CartController.Put", "Cart.Count"),
        expect![[r#"
            CartController.Put(IBasket)  Api/CartController.cs:6:17
            3 hops, complete
            calls IBasket.Add(int)  Api/CartController.cs:6
            implemented by Cart.Add(int)  Shop/Cart.cs:14
            references Cart.Count  Shop/Cart.cs:14"#]],
    );
    check(
        &path("Cart", "CartController"),
        expect![[r#"
            no_path: no path leads from Shop.Cart to CartController; it reaches 1 other
            One leads the other way: swap `from` and `to`."#]],
    );
    check(
        &path("Cart", "Nothing"),
        expect![[r#"
            symbol_not_found: no symbol matches `Nothing`
            Search with find_symbols, or see what loaded with project_overview."#]],
    );
    check(
        &path("Cart", "System.String"),
        expect![[r#"
            wrong_symbol_kind: `System.String` is compiled, in System.Runtime; the nodes are the source's types and members: use find_references
            Name a type or a member, or look for one with find_symbols."#]],
    );
}

#[test]
fn a_scan_names_cycles_and_overwrites_only_its_own_files() {
    let checkout =
        Checkout::of("namespace A { class X { B.Y y; } } namespace B { class Y { A.X x; } }");
    let scan = |output: &str| checkout.call("project_scan", json!({"output": output}));
    check(
        &scan("graph.mmd"),
        expect![[r#"
            4 nodes, 4 edges, written to graph.mmd
            1 namespace cycle, complete
            2 namespaces: A, B
              A -> at Code.cs:1
              B -> at Code.cs:1"#]],
    );
    check(
        &checkout.read("graph.mmd"),
        expect![[r#"
            %% sharpsight graph
            flowchart LR
              n0["A"]
              n1["B"]
              n0 -->|1| n1
              n1 -->|1| n0
        "#]],
    );
    check(
        &scan("graph.mmd"),
        expect![[r#"
            4 nodes, 4 edges, written to graph.mmd
            1 namespace cycle, complete
            2 namespaces: A, B
              A -> at Code.cs:1
              B -> at Code.cs:1"#]],
    );
    checkout.write("settings.json", "{}");
    check(
        &scan("settings.json"),
        expect![[r#"
            write_failed: cannot write settings.json: it exists, and holds something else
            Give another `output`."#]],
    );
    check(
        &checkout.run(&["--read-only", "project-scan"]).stdout,
        expect![[r#"
            4 nodes, 4 edges, not written: the server is read-only
            1 namespace cycle, complete
            2 namespaces: A, B
              A -> at Code.cs:1
              B -> at Code.cs:1
        "#]],
    );
    assert!(!checkout.root().join(".context-manager").exists());
}

#[test]
fn a_stored_graph_answers_only_when_no_solution_loads() {
    let graph = include_str!("../fixtures/graph-1.json");
    let (empty, shop) = (Checkout::empty(), Checkout::shop());
    shop.call("project_scan", json!({}));
    assert_eq!(shop.read(".context-manager/graph.json"), graph);
    let aside = Checkout::empty();
    aside.write("graph.json", graph);
    let stored = &aside.path("graph.json");
    let ask = |checkout: &Checkout, file: &str| {
        checkout.run(&["--graph", file, "graph-path-find", "CartController", "Shop.Cart"])
    };
    check(
        &ask(&empty, stored).stdout,
        expect![[r#"
            from the stored graph <checkout>/graph.json, since no solution loads; it may be out of date
            CartController
            1 hop
            calls Shop.Cart
        "#]],
    );
    check(
        &ask(&shop, stored).stdout,
        expect![[r#"
            CartController  Api/CartController.cs:3:14
            1 hop, complete
            calls Shop.Cart  Api/CartController.cs:5
        "#]],
    );
    let by_variable = empty
        .command(&["graph-get-dependencies", "Shop.Cart"])
        .env("CONTEXT_MANAGER_GRAPH_PATH", stored)
        .output();
    assert!(by_variable.unwrap().status.success());
    empty.write("bad.json", "{\"nodes\": 3}");
    check(
        &ask(&empty, "bad.json").stderr,
        expect![[r#"
            graph_unreadable: no solution loads, and the stored graph cannot be read: bad.json: it is no graph: invalid type: integer `3`, expected a sequence at line 1 column 11
            Write it again with project_scan, or start the server in a solution.
        "#]],
    );
}
