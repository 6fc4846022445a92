//! The requests that the other servers' manuals show, under their presets and under our own names.

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::harness::{Checkout, Client, project, reference, solution};
use crate::snapshot::check_file;

const WORKER: &str = "namespace Example;

public class Identity
{
    const double Limit = double.NaN;
    string Name { get; set; } = \"\";
    public string GetIdentity() => Clean(Name) + Limit;
    static string Clean(string text) => text.Trim();
}

/// <summary>Does the work.</summary>
public class Worker
{
    public void Start() { }
    public void Stop() { }
    public int Transform(int value) => value + 1;
    public long Transform(long value) => value + 2;
";

fn example() -> Checkout {
    let checkout = Checkout::empty();
    let xunit = r#"<ItemGroup><PackageReference Include="xunit" Version="2.9.0" /><PackageReference Include="xunit.runner.visualstudio" Version="2.8.0" /><PackageReference Include="Microsoft.NET.Test.Sdk" Version="17.0.0" /></ItemGroup>"#;
    checkout.write("Example.slnx", solution(&["Example", "Tests"]));
    checkout.write("Example/Example.csproj", project(""));
    let line_42 = "    int Twice() => Transform(2);\n";
    checkout.write(
        "Example/Services/Worker.cs",
        format!("{WORKER}{}{line_42}{}}}\n", "\n".repeat(24), "\n".repeat(30)),
    );
    checkout.write(
        "Example/Services/SessionService.cs",
        "namespace Example;\nrecord AssistantTurnEndEvent;\nclass SessionService\n{\n    void On(object e) { switch (e) {\n        case AssistantTurnEndEvent: break; } }\n}\n",
    );
    checkout.write("Tests/Tests.csproj", project(&(reference("Example") + xunit)));
    checkout.write(
        "Tests/WorkerTests.cs",
        "using Xunit;\npublic class WorkerTests {\n[Fact] public void Adds() => new Example.Worker().Transform(1);\n[Fact] public void Names() => new Example.Identity().GetIdentity();\n}",
    );
    checkout
}

fn answer(client: &mut Client, tool: &str, arguments: Value) -> Value {
    let text = client.call(tool, arguments);
    serde_json::from_str(&text).unwrap_or_else(|_| panic!("{tool} gave {text}"))
}

/// Each is a JSON pointer.
#[track_caller]
fn assert_fields(answer: &Value, fields: &str) {
    for field in fields.split_whitespace() {
        assert!(answer.pointer(&format!("/{field}")).is_some(), "no {field} in {answer}");
    }
}

#[test]
fn dotsights_examples_work_as_written() {
    let checkout = example();
    let (mut theirs, mut ours) = (checkout.serve(&["--tools", "dotsight"]), checkout.serve(&[]));
    let mut ask = |tool: &str, arguments: Value, fields: &str| {
        assert_ne!(ours.result(tool, arguments.clone())["isError"], true, "{tool}");
        let found = answer(&mut theirs, tool, arguments);
        assert_fields(&found, fields);
        found
    };
    let request = json!({"fullyQualifiedName": "Example.Identity.GetIdentity", "project": "Example", "dependencyDepth": 3, "includeTests": true});
    let context = ask(
        "get_member_context",
        request,
        "source/text accessorScope testTargetsOmitted commands/0/argv",
    );
    check_file(
        &format!("{:#}", context["dependencies"]),
        expect_file!["snapshots/presets/dotsight_dependencies.json"],
    );

    let request = json!({"fullyQualifiedName": "Example.Worker.Transform(int)", "project": "Example", "helperDepth": 0});
    let targets = ask(
        "get_test_targets",
        request,
        "tests/0/evidence tests/0/reference tests/0/source tests/0/relation",
    );
    assert_eq!(
        targets["commands"][0]["argv"],
        json!([
            "dotnet",
            "test",
            "Tests/Tests.csproj",
            "--filter",
            "FullyQualifiedName=WorkerTests.Adds"
        ])
    );

    let request =
        json!({"file": "Services\\Worker.cs", "line": 42, "column": 20, "project": "Example"});
    let detail = ask(
        "get_symbol_detail",
        request,
        "symbol binding semantics arguments/0/parameter diagnostics",
    );
    assert_eq!(detail["binding"]["id"], "M:Example.Worker.Transform(System.Int32)");

    let requests = json!([
        {"fullyQualifiedName": "Example.Worker.Start"},
        {"fullyQualifiedName": "Example.Worker.Stop"},
        {"file": "Services\\Worker.cs", "startLine": 40, "endLine": 65},
    ]);
    let request = json!({"project": "Example", "requests": requests, "maxOutputBytes": 16384});
    let batch = ask(
        "get_source_text",
        request,
        "results/2/totalLines results/0/checksum results/0/declarationCount nextRequestIndex",
    );
    assert_eq!(
        (&batch["complete"], &batch["results"][1]["source"]),
        (&json!(true), &json!("15:     public void Stop() { }"))
    );

    let request = json!({
        "pattern": "case (AssistantTurnEndEvent|SessionIdleEvent)", "useRegex": true, "project": "Example",
        "fileFilter": "Services\\SessionService.cs", "contextLines": 2, "maxResults": 20,
    });
    let found = ask(
        "search_source",
        request,
        "documents/0 matches/0/documentIndex nextOffset scanComplete workspace/version",
    );
    assert_eq!(
        (&found["matchedAtLeast"], &found["matches"][0]["enclosing"]),
        (&json!(1), &json!("SessionService.On"))
    );

    let worker = json!({"fullyQualifiedName": "Example.Worker.Transform", "signature": "(int)"});
    ask(
        "get_project_graph",
        json!({"includeFiles": true}),
        "solutionPath totalProjects showingProjects dependencyEdges/0 projects/0/filePage snapshot/version",
    );
    ask(
        "find_symbols",
        json!({"pattern": "Transform"}),
        "count symbols/1/fullyQualifiedName nextOffset",
    );
    ask(
        "get_document_symbols",
        json!({"file": "Services\\Worker.cs"}),
        "file project totalLines symbols/0",
    );
    ask(
        "find_references",
        worker.clone(),
        "symbol totalLocations returnedLocations truncated references/1",
    );
    ask(
        "find_implementations",
        json!({"fullyQualifiedName": "Example.Worker"}),
        "symbol totalImplementations returnedImplementations implementations",
    );
    ask(
        "analyze_symbol",
        worker,
        "workspace analysis/incomingCalls/total analysis/outgoingCalls analysis/testReferenceCount analysis/limitations",
    );
    ask("get_diagnostics", json!({"scope": "solution"}), "summary diagnostics");
    let rename = json!({"fullyQualifiedName": "Example.Worker.Start", "newName": "Begin"});
    ask(
        "preview_rename",
        rename,
        "workspace preview/changedFiles preview/totalEdits preview/files/0/baseSha256 preview/validation preview/warnings",
    );
    assert_fields(
        &answer(
            &mut theirs,
            "find_references",
            json!({"fullyQualifiedName": "Example.Worker.Transform"}),
        ),
        "error candidates/1 hint",
    );
}

#[test]
fn dotsights_source_continues_by_its_own_request_and_notices_an_edit() {
    let line = "é\"😀".repeat(3_000);
    let checkout = Checkout::of(&format!("// {line}\nclass A {{ }}\n"));
    let mut client = checkout.serve(&["--tools", "dotsight"]);
    let (mut request, mut text, mut last) =
        (json!({"file": "Code.cs"}), String::new(), Value::Null);
    while !request.is_null() {
        last = request.clone();
        request["maxOutputBytes"] = json!(4096);
        let mut page = answer(&mut client, "get_source_text", request);
        assert!(page.to_string().len() <= 4096);
        text += page["source"].as_str().unwrap().split_once(": ").unwrap().1;
        request = page["next"].take();
    }
    assert_eq!(text.replace("\n2: ", ""), format!("// {line}class A {{ }}"));
    checkout.write("Code.cs", "class B { }");
    assert_eq!(answer(&mut client, "get_source_text", last)["code"], "content_changed");
}

#[test]
fn mcproslyns_tools_answer_in_its_envelope() {
    let checkout = Checkout::shop();
    checkout.write("Shop/Spare.cs", "namespace Shop; public class Spare { }");
    let mut client = checkout.serve(&["--tools", "mcproslyn"]);
    let place =
        json!({"filePath": checkout.path("Api/CartController.cs"), "line": 5, "column": 41});
    let id = |id: &str| json!({"symbolId": id});
    let renaming = json!({"filePath": checkout.path("Shop/Cart.cs"), "line": 11, "column": 16, "newName": "Size"});
    for (tool, arguments, fields) in [
        (
            "find_dead_code_candidates",
            json!({"includePublicTypes": true, "includeTests": false}),
            "candidates/0/location projectsScanned skipped truncated registrationsWithOnlyDeadConsumers",
        ),
        (
            "find_references",
            place.clone(),
            "symbol/symbolId symbol/containingType symbol/accessibility symbol/primaryLocation references/0/endColumn references/0/snippet",
        ),
        ("goto_definition", place.clone(), "definitions/0/filePath"),
        ("hover", place.clone(), "symbol xmlDocSummary signature"),
        ("workspace_symbol", json!({"query": "cart"}), "symbols/0/kind"),
        ("semantic_search", json!({"pattern": "implements:IBasket"}), "matches/0/name"),
        (
            "find_implementations",
            id("T:Shop.IBasket"),
            "implementations/0/symbolId implementations/0/filePath",
        ),
        ("find_derived_types", id("T:Shop.IBasket"), "derivedTypes"),
        (
            "list_document_symbols",
            json!({"filePath": checkout.path("Shop/Cart.cs")}),
            "symbols/5/symbolId",
        ),
        ("find_callers", place.clone(), "callers/0/caller"),
        ("find_callees", id("M:CartController.Retry(Shop.Cart)"), "callees/0/callee"),
        ("get_compilation_errors", json!({"minimumSeverity": "All"}), "diagnostics loadFailures"),
        ("get_document_diagnostics", json!({"filePath": "Shop/Cart.cs"}), "diagnostics"),
        (
            "analyze_symbol",
            place.clone(),
            "symbol hover references/items/0 implementations derivedTypes callers/items/0 truncated",
        ),
        ("project_overview", json!({}), "solutionPath projects/2 diagnostics"),
        ("find_entrypoints", json!({}), "routes middleware hostedServices truncated"),
        ("find_registrations", json!({}), "registrations unclassified truncated"),
        ("test_map", place.clone(), "candidates testProjectsScanned/0"),
        ("rename_symbol", renaming, "edits/1/location conflicts"),
        (
            "reload_workspace",
            json!({"solutionPath": checkout.path("Shop.slnx")}),
            "loaded projectCount durationMs diagnostics",
        ),
    ] {
        let found = answer(&mut client, tool, arguments);
        assert!(found["summary"].is_string(), "{tool}: {found}");
        assert_fields(&found["result"], fields);
    }
    assert_eq!(
        answer(&mut client, "goto_definition", place)["result"]["definitions"][0]["filePath"],
        checkout.path("Shop/Cart.cs")
    );
    assert_eq!(client.call("echo", json!({"message": "hi"})), "Echo: hi");
    assert_eq!(answer(&mut client, "hover", id("T:Nothing"))["error"]["code"], "SYMBOL_NOT_FOUND");
    assert_eq!(
        answer(
            &mut Checkout::empty().serve(&["--tools", "mcproslyn"]),
            "project_overview",
            json!({})
        )["error"]["code"],
        "WORKSPACE_NOT_LOADED"
    );
}

#[test]
fn context_managers_examples_work_as_written() {
    let checkout = Checkout::empty();
    checkout.write("MyApp.slnx", solution(&["MyApp"]));
    checkout.write("MyApp/MyApp.csproj", project(""));
    let repository =
        "namespace MyApp.Orders; public interface IOrderRepository { int Find(System.Guid id); }";
    checkout.write("MyApp/IOrderRepository.cs", repository);
    checkout.write(
        "MyApp/OrderService.cs",
        "using System;\nnamespace MyApp.Orders;\npublic partial class OrderService(IOrderRepository orders) : IOrderService {
            public required string? Note { get; set; }
            public T GetOrderAsync<T>(Guid id) where T : new() { orders.Find(id); return new(); }
            public int GetOrderAsync(Guid id) => orders.Find(id);
            void Hidden() { } }",
    );
    checkout.write(
        "MyApp/Rest.cs",
        "namespace MyApp.Orders { public interface IOrderService { } }
        namespace MyApp.Api { class OrdersController(Orders.OrderService orders) { int Get() => orders.GetOrderAsync(default); } }
        namespace MyApp.Infrastructure { class SqlOrderRepository : Orders.IOrderRepository { public int Find(System.Guid id) => 0; } }",
    );
    let mut client = checkout.serve(&["--tools", "context-manager"]);
    assert_eq!(
        client.call("project_scan", json!({"solutionPath": checkout.path("MyApp.slnx")})),
        "Scan complete. 12 nodes, 15 edges."
    );
    assert!(checkout.root().join(".context-manager/graph.json").exists());

    let node = |id: &str| json!({"nodeId": id});
    let neighbours =
        answer(&mut client, "graph_get_dependencies", node("MyApp.Orders.OrderService"));
    assert_eq!(
        neighbours[0],
        json!({"id": "MyApp.Orders.IOrderRepository", "kind": "Interface", "direction": "out", "edgeKinds": {"INJECTS": 1, "CALLS": 2}})
    );
    assert!(
        answer(
            &mut client,
            "graph_get_dependencies",
            node("MyApp.Orders.OrderService.GetOrderAsync(System.Guid)")
        )
        .is_array()
    );
    let impact =
        answer(&mut client, "graph_impact_analysis", node("MyApp.Orders.IOrderRepository"));
    assert_eq!(
        impact["affectedIds"],
        json!([
            "MyApp.Infrastructure.SqlOrderRepository",
            "MyApp.Orders.OrderService",
            "MyApp.Api.OrdersController"
        ])
    );
    let ends = json!({"sourceId": "MyApp.Api.OrdersController", "targetId": "MyApp.Infrastructure.SqlOrderRepository"});
    let path = [
        "MyApp.Api.OrdersController",
        "MyApp.Orders.OrderService",
        "MyApp.Orders.IOrderRepository",
        "MyApp.Infrastructure.SqlOrderRepository",
    ];
    assert_eq!(answer(&mut client, "graph_path_find", ends), json!(path));
    assert_eq!(
        answer(&mut client, "graph_search", json!({"queries": ["SqlOrder"]}))["results"][0]["id"],
        path[3]
    );
    assert_eq!(
        answer(&mut client, "graph_get_dependencies", node("MyApp.Nothing"))["code"],
        "node_not_found"
    );

    let files =
        ["MyApp/OrderService.cs", "MyApp/IOrderRepository.cs"].map(|file| checkout.path(file));
    let contract = answer(&mut client, "inspect_file", json!({"filePath": files[0]}));
    assert_fields(
        &contract["types"][0],
        "isPartial constructorDependencies/0/name methods/0/genericConstraints methods/1/startLine properties/0/isRequired properties/0/accessors",
    );
    assert_eq!(
        (&contract["usings"], contract["types"][0]["methods"].get(2)),
        (&json!(["System"]), None)
    );
    let context = answer(&mut client, "inspect_context", json!({"filePaths": files}));
    assert_eq!(
        context["references"],
        json!([{"from": "OrderService", "to": "IOrderRepository", "via": "constructor", "resolvedFile": "IOrderRepository.cs"}])
    );
    assert_eq!(
        (&context["unresolved"], &context["files"][1]["types"][0]["methods"]),
        (&json!(["IOrderService"]), &json!(["int Find(System.Guid id)"]))
    );
    assert_eq!(
        answer(&mut client, "inspect_file", json!({"filePath": checkout.path("MyApp.slnx")}))["code"],
        "not_a_cs_file"
    );
}
