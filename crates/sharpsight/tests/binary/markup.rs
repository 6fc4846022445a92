//! What Razor and XAML declare, as C# sees it in a checkout that was never built.

use serde_json::json;

use crate::harness::{Checkout, assert_has, project, reference, solution};

const COUNTER: &str = "@inject Clock Time
<button @onclick=\"Tick\">
#@count
</button>
@code {
    int count;
    void Tick() => count += Time.Step();
    void Reset() => Tick();
}
";

fn blazor() -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("Site.csproj", project("").replace("NET.Sdk", "NET.Sdk.Web"));
    checkout.write("Program.cs", "using Site.Components;\nSystem.Console.WriteLine(typeof(App));");
    checkout.write("Clock.cs", "namespace Timing;\npublic class Clock { public int Step() => 1; }");
    checkout.write("Components/_Imports.razor", "@using Timing\n");
    checkout.write("Components/App.razor", "<Counter />\n");
    checkout.write("Components/Counter.razor", COUNTER);
    checkout.write(
        "Components/Counter.razor.cs",
        "namespace Site.Components;\npublic partial class Counter\n{\n    protected override void OnInitialized() => Reset();\n}",
    );
    checkout
}

fn references(checkout: &Checkout, symbol: &str) -> String {
    checkout.call("find_references", json!({"symbol": symbol}))
}

#[test]
fn code_sees_components_and_dumps_list_only_code() {
    let checkout = blazor();
    let rows = checkout.run(&["dump", "bindings", "Site.csproj"]).stdout;
    assert_has(
        &rows,
        &[
            "overrides\tM:Microsoft.AspNetCore.Components.ComponentBase.OnInitialized",
            "Counter.razor.cs\t4\t48\tname\tM:Site.Components.Counter.Reset",
            "Program.cs\t2\t33\tname\tT:Site.Components.App",
        ],
    );
    assert!(!rows.contains(".razor\t"), "{rows}");
    assert!(!checkout.run(&["dump", "projects", "Site.csproj"]).stdout.contains("App.razor"));
    assert_has(
        &references(&checkout, "App"),
        &["Components/App.razor:1:1", "1 reference in 1 file, complete"],
    );
}

#[test]
fn places_in_code_blocks_are_places_in_the_markup() {
    let checkout = blazor();
    let step = [
        "1 reference in 1 file, complete",
        "Components/Counter.razor\n",
        "7:34 call  Counter.Tick",
    ];
    assert_has(&references(&checkout, "Clock.Step"), &step);
    assert_has(&references(&checkout, "Counter.razor:7:Step"), &step);
    assert_has(
        &references(&checkout, "Counter.razor:8"),
        &["Reset", "Counter.razor:8:10", "4:48 call"],
    );
    assert_has(&references(&checkout, "Counter.Time"), &["Counter.razor:1:15", "7:29 read"]);
    assert_has(
        &references(&checkout, "N:Timing"),
        &["1 reference in 1 file", "Components/_Imports.razor\n"],
    );
    assert_has(
        &references(&checkout, "Counter.razor:3:3"),
        &["Counter.count", "3:3 read", "7:20 write"],
    );
}

#[test]
fn tags_and_expressions_are_bound_and_text_is_not_searched() {
    let checkout = blazor();
    checkout.write("Components/Other.razor", "<p>count</p>");
    checkout.write(
        "Components/My-List.razor",
        "@typeparam TRow\n<p>@typeof(TRow) @size</p>\n@code { int size; }",
    );
    for symbol in [
        "Counter.Tick",
        "Counter.count",
        "T:Site.Components.Counter",
        "size",
        "My-List.razor:1:TRow",
    ] {
        let answer = references(&checkout, symbol);
        assert!(answer.contains(", complete\n") && !answer.contains("Other.razor"), "{answer}");
    }
    checkout.write("Components/Other.razor", "<Absent Step=\"Step\" />");
    assert_has(&references(&checkout, "Clock.Step"), &[" 1 unresolved, incomplete", "in markup"]);
}

#[test]
fn an_edit_to_markup_is_seen_at_once() {
    let checkout = blazor();
    let mut client = checkout.serve(&[]);
    let mut step = || client.call("find_references", json!({"symbol": "Clock.Step"}));
    assert_has(&step(), &["7:34 call"]);
    checkout.write("Components/Counter.razor", format!("<hr>\n{COUNTER}"));
    assert_has(&step(), &["8:34 call"]);
    checkout.write("Components/New.razor", "@code { int Twice(Clock clock) => 2 * clock.Step(); }");
    assert_has(&step(), &["2 references in 2 files, complete"]);
    checkout.write("Components/_Imports.razor", "");
    assert_has(&step(), &["2 unresolved, incomplete"]);
    assert_eq!(step(), references(&checkout, "Clock.Step"));
}

#[test]
fn a_window_has_its_generated_half() {
    let checkout = Checkout::empty();
    checkout.write("Desk.csproj", project("<PropertyGroup><UseWPF>true</UseWPF></PropertyGroup>"));
    checkout
        .write("Dial.cs", "namespace Desk.Parts;\npublic class Dial { public void Turn() { } }");
    checkout.write(
        "Main.xaml",
        r#"<Window x:Class="Desk.Main" xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation"
        xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml" xmlns:p="clr-namespace:Desk.Parts">
    <p:Dial x:Name="volume" Turned="OnTurned" />
</Window>"#,
    );
    checkout.write(
        "Main.xaml.cs",
        "namespace Desk;\npublic partial class Main\n{\n    Main() { InitializeComponent(); volume.Turn(); }\n    void OnTurned() { }\n}",
    );
    assert_has(&references(&checkout, "Main.InitializeComponent"), &["Main.xaml:1:1", "4:14 call"]);
    assert_has(&references(&checkout, "volume"), &["Main.xaml:3:21", "4:37 read", ", complete"]);
    assert_has(&references(&checkout, "Dial.Turn"), &["4:44 call", ", complete"]);
    assert_has(
        &references(&checkout, "T:Desk.Parts.Dial"),
        &["Main.xaml\n", "3:8 type", ", complete"],
    );
    assert_has(&references(&checkout, "OnTurned"), &["1 unresolved, incomplete"]);
}

#[test]
fn a_name_that_a_build_may_generate_is_explained() {
    let code = "class Cart { public void Add() { } void Fill(Reply reply) => reply.Cart.Add(); }";
    let generator = r#"<ProjectReference Include="Gen/Gen.csproj" OutputItemType="Analyzer" ReferenceOutputAssembly="false" />"#;
    let context =
        "abstract partial class Json : System.Text.Json.Serialization.JsonSerializerContext { }";
    let cases = [
        ("", "", "not-found"),
        (r#"<Protobuf Include="cart.proto" />"#, "", "not-built"),
        (generator, "", "not-built"),
        ("", context, "not-built"),
    ];
    for (item, more, cause) in cases {
        let checkout = Checkout::of(&format!("{code}{more}"));
        checkout.write("App.csproj", project(&format!("<ItemGroup>{item}</ItemGroup>")));
        checkout.write("cart.proto", "message Reply {}");
        checkout.write("Gen/Gen.csproj", project(""));
        checkout.write("All.slnx", r#"<Solution><Project Path="App.csproj" /></Solution>"#);
        let answer = checkout.call_json("find_references", json!({"symbol": "Cart.Add"}));
        assert_eq!(answer["unresolved"][0]["cause"], cause, "{item}{more}: {answer}");
    }
}

#[test]
fn unchanged_markup_follows_the_declarations_of_a_referenced_project() {
    let checkout = Checkout::empty();
    let web = |body: &str| project(body).replace("NET.Sdk", "NET.Sdk.Web");
    let badge = |members: &str| {
        format!(
            "using Microsoft.AspNetCore.Components; public class Badge : ComponentBase {{ {members} }}"
        )
    };
    checkout.write("All.slnx", solution(&["Parts", "Site"]));
    checkout.write("Parts/Parts.csproj", web(""));
    checkout.write("Parts/Badge.cs", badge(""));
    checkout.write("Site/Site.csproj", web(&reference("Parts")));
    checkout.write("Site/Home.razor", "<Badge Count=\"1\" />");
    let mut client = checkout.serve(&[]);
    assert_has(&client.call("find_references", json!({"symbol": "Badge"})), &["Home.razor"]);
    for getter in ["get => 1;", "get => 1 + 1;"] {
        checkout.write(
            "Parts/Badge.cs",
            badge(&format!("[Parameter] public int Count {{ {getter} set {{ }} }}")),
        );
        let answer = client.call("find_references", json!({"symbol": "Badge.Count"}));
        assert_has(&answer, &["1 reference in 1 file, complete", "Home.razor"]);
    }
}
