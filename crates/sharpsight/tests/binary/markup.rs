//! What Razor and XAML declare, as C# sees it in a checkout that was never built.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, reference, references, solution};
use crate::snapshot::{cases, check, common_answer};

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

#[test]
fn code_sees_components_and_dumps_list_only_code() {
    let checkout = blazor();
    let rows = checkout.run(&["dump", "bindings", "Site.csproj"]).stdout;
    check(
        &rows,
        expect![[r#"
            Site.csproj	-	Clock.cs	1	11	name	N:Timing
            Site.csproj	-	Clock.cs	2	14	declares	T:Timing.Clock
            Site.csproj	-	Clock.cs	2	33	declares	M:Timing.Clock.Step
            Site.csproj	-	Components/Counter.razor.cs	1	11	name	N:Site
            Site.csproj	-	Components/Counter.razor.cs	1	16	name	N:Site.Components
            Site.csproj	-	Components/Counter.razor.cs	2	22	declares	T:Site.Components.Counter
            Site.csproj	-	Components/Counter.razor.cs	4	29	declares	M:Site.Components.Counter.OnInitialized
            Site.csproj	-	Components/Counter.razor.cs	4	29	overrides	M:Microsoft.AspNetCore.Components.ComponentBase.OnInitialized
            Site.csproj	-	Components/Counter.razor.cs	4	48	name	M:Site.Components.Counter.Reset
            Site.csproj	-	Program.cs	1	7	name	N:Site
            Site.csproj	-	Program.cs	1	12	name	N:Site.Components
            Site.csproj	-	Program.cs	2	1	name	N:System
            Site.csproj	-	Program.cs	2	8	name	T:System.Console
            Site.csproj	-	Program.cs	2	16	name	M:System.Console.WriteLine(System.Object)
            Site.csproj	-	Program.cs	2	33	name	T:Site.Components.App
        "#]],
    );
    check(
        &checkout.run(&["dump", "projects", "Site.csproj"]).stdout,
        expect![[r#"
            {"project":"Site.csproj","framework":"-","assembly":"Site","languageVersion":"12.0","nullable":"disable","defines":["DEBUG","NET","NET5_0_OR_GREATER","NET6_0_OR_GREATER","NET7_0_OR_GREATER","NET8_0","NET8_0_OR_GREATER","NETCOREAPP","NETCOREAPP1_0_OR_GREATER","NETCOREAPP1_1_OR_GREATER","NETCOREAPP2_0_OR_GREATER","NETCOREAPP2_1_OR_GREATER","NETCOREAPP2_2_OR_GREATER","NETCOREAPP3_0_OR_GREATER","NETCOREAPP3_1_OR_GREATER","TRACE"],"files":["Clock.cs","Components/Counter.razor.cs","Program.cs"],"projectReferences":[],"assemblies":["embedded:net8.0:AspNetCore","embedded:net8.0:Base"]}
        "#]],
    );
    check(
        &references(&checkout, "App"),
        expect![[r#"
            Site.Components.App  Components/App.razor:1:1
            1 reference in 1 file, complete
            Program.cs
              2:33 type  Program  System.Console.WriteLine(typeof(App));"#]],
    );
}

#[test]
fn places_in_code_blocks_are_places_in_the_markup() {
    let checkout = blazor();
    let step = ["Clock.Step", "Counter.razor:7:Step"];
    check(
        &common_answer(step, |symbol| references(&checkout, symbol)),
        expect![[r#"
            Timing.Clock.Step()  Clock.cs:2:33
            1 reference in 1 file, complete
            Components/Counter.razor
              7:34 call  Counter.Tick  void Tick() => count += Time.Step();"#]],
    );
    check(
        &references(&checkout, "Counter.razor:8"),
        expect![[r#"
            Site.Components.Counter.Reset()  Components/Counter.razor:8:10
            1 reference in 1 file, complete
            Components/Counter.razor.cs
              4:48 call  Counter.OnInitialized  protected override void OnInitialized() => Reset();"#]],
    );
    check(
        &references(&checkout, "Counter.Time"),
        expect![[r#"
            Site.Components.Counter.Time  Components/Counter.razor:1:15
            1 reference in 1 file, complete
            Components/Counter.razor
              7:29 read  Counter.Tick  void Tick() => count += Time.Step();"#]],
    );
    check(
        &references(&checkout, "N:Timing"),
        expect![[r#"
            Timing
            1 reference in 1 file, complete
            Components/_Imports.razor
              1:8 using  @using Timing"#]],
    );
    check(
        &references(&checkout, "Counter.razor:3:3"),
        expect![[r#"
            Site.Components.Counter.count  Components/Counter.razor:6:9
            2 references in 1 file, complete
            Components/Counter.razor
              3:3 read  Counter.BuildRenderTree  #@count
              7:20 write  Counter.Tick  void Tick() => count += Time.Step();"#]],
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
    let symbols = [
        "Counter.Tick",
        "Counter.count",
        "T:Site.Components.Counter",
        "size",
        "My-List.razor:1:TRow",
    ];
    // The text of `Other.razor` is neither a use nor a doubt.
    check(
        &cases(symbols, |symbol| references(&checkout, symbol)),
        expect![[r#"
            > Counter.Tick
            Site.Components.Counter.Tick()  Components/Counter.razor:7:10
            2 references in 1 file, complete
            Components/Counter.razor
              2:19 method-group  Counter.BuildRenderTree  <button @onclick="Tick">
              8:21 call  Counter.Reset  void Reset() => Tick();
            > Counter.count
            Site.Components.Counter.count  Components/Counter.razor:6:9
            2 references in 1 file, complete
            Components/Counter.razor
              3:3 read  Counter.BuildRenderTree  #@count
              7:20 write  Counter.Tick  void Tick() => count += Time.Step();
            > T:Site.Components.Counter
            Site.Components.Counter  Components/Counter.razor.cs:2:22
            1 reference in 1 file, complete
            Components/App.razor
              1:2 new  App.BuildRenderTree  <Counter />
            > size
            Site.Components.My_List<TRow>.size  Components/My-List.razor:3:13
            1 reference in 1 file, complete
            Components/My-List.razor
              2:19 read  My_List<TRow>.BuildRenderTree  <p>@typeof(TRow) @size</p>
            > My-List.razor:1:TRow
            TRow  Components/My-List.razor:1:12
            1 reference in 1 file, complete
            Components/My-List.razor
              2:12 type  My_List<TRow>.BuildRenderTree  <p>@typeof(TRow) @size</p>
        "#]],
    );
    checkout.write("Components/Other.razor", "<Absent Step=\"Step\" />");
    check(
        &references(&checkout, "Clock.Step"),
        expect![[r#"
            Timing.Clock.Step()  Clock.cs:2:33
            1 reference in 1 file, 1 unresolved, incomplete
            Components/Counter.razor
              7:34 call  Counter.Tick  void Tick() => count += Time.Step();
            unresolved, in markup, matched by name only: read the site
              Components/Other.razor
                1:15  <Absent Step="Step" />"#]],
    );
}

#[test]
fn an_edit_to_markup_is_seen_at_once() {
    let checkout = blazor();
    let mut client = checkout.serve(&[]);
    let mut step = || client.call("find_references", json!({"symbol": "Clock.Step"}));
    check(
        &step(),
        expect![[r#"
            Timing.Clock.Step()  Clock.cs:2:33
            1 reference in 1 file, complete
            Components/Counter.razor
              7:34 call  Counter.Tick  void Tick() => count += Time.Step();"#]],
    );
    checkout.write("Components/Counter.razor", format!("<hr>\n{COUNTER}"));
    check(
        &step(),
        expect![[r#"
            Timing.Clock.Step()  Clock.cs:2:33
            1 reference in 1 file, complete
            Components/Counter.razor
              8:34 call  Counter.Tick  void Tick() => count += Time.Step();"#]],
    );
    checkout.write("Components/New.razor", "@code { int Twice(Clock clock) => 2 * clock.Step(); }");
    check(
        &step(),
        expect![[r#"
            Timing.Clock.Step()  Clock.cs:2:33
            2 references in 2 files, complete
            Components/Counter.razor
              8:34 call  Counter.Tick  void Tick() => count += Time.Step();
            Components/New.razor
              1:45 call  New.Twice  @code { int Twice(Clock clock) => 2 * clock.Step(); }"#]],
    );
    checkout.write("Components/_Imports.razor", "");
    check(
        &step(),
        expect![[r#"
            Timing.Clock.Step()  Clock.cs:2:33
            0 references, 2 unresolved, incomplete
            unresolved, undeclared name: declare it, or read the site
              Components/Counter.razor
                8:34  Counter.Tick  void Tick() => count += Time.Step();
              Components/New.razor
                1:45  New.Twice  @code { int Twice(Clock clock) => 2 * clock.Step(); }"#]],
    );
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
    check(
        &references(&checkout, "Main.InitializeComponent"),
        expect![[r#"
            Desk.Main.InitializeComponent()  Main.xaml:1:1
            1 reference in 1 file, complete
            Main.xaml.cs
              4:14 call  Main.Main  Main() { InitializeComponent(); volume.Turn(); }"#]],
    );
    check(
        &references(&checkout, "volume"),
        expect![[r#"
            Desk.Main.volume  Main.xaml:3:21
            1 reference in 1 file, complete
            Main.xaml.cs
              4:37 read  Main.Main  Main() { InitializeComponent(); volume.Turn(); }"#]],
    );
    check(
        &references(&checkout, "Dial.Turn"),
        expect![[r#"
            Desk.Parts.Dial.Turn()  Dial.cs:2:33
            1 reference in 1 file, complete
            Main.xaml.cs
              4:44 call  Main.Main  Main() { InitializeComponent(); volume.Turn(); }"#]],
    );
    check(
        &references(&checkout, "T:Desk.Parts.Dial"),
        expect![[r#"
            Desk.Parts.Dial  Dial.cs:2:14
            1 reference in 1 file, complete
            Main.xaml
              3:8 type  Main  <p:Dial x:Name="volume" Turned="OnTurned" />"#]],
    );
    check(
        &references(&checkout, "OnTurned"),
        expect![[r#"
            Desk.Main.OnTurned()  Main.xaml.cs:5:10
            0 references, 1 unresolved, incomplete
            unresolved, in markup, matched by name only: read the site
              Main.xaml
                3:37  <p:Dial x:Name="volume" Turned="OnTurned" />"#]],
    );
}

#[test]
fn a_name_that_a_build_may_generate_is_explained() {
    let code = "class Cart { public void Add() { } void Fill(Reply reply) => reply.Cart.Add(); }";
    let generator = r#"<ProjectReference Include="Gen/Gen.csproj" OutputItemType="Analyzer" ReferenceOutputAssembly="false" />"#;
    let setups = [
        ("", "not-found"),
        (r#"<Protobuf Include="broken.proto" />"#, "not-built"),
        (generator, "not-built"),
    ];
    for (item, cause) in setups {
        let checkout = Checkout::of(code);
        checkout.write("App.csproj", project(&format!("<ItemGroup>{item}</ItemGroup>")));
        checkout.write("broken.proto", "message Reply {");
        checkout.write("Gen/Gen.csproj", project(""));
        checkout.write("Gen/Gen.cs", "interface IIncrementalGenerator { }");
        checkout.write("All.slnx", r#"<Solution><Project Path="App.csproj" /></Solution>"#);
        let answer = checkout.call_json("find_references", json!({"symbol": "Cart.Add"}));
        assert_eq!(answer["unresolved"][0]["cause"], cause, "{item}: {answer}");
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
    check(
        &client.call("find_references", json!({"symbol": "Badge"})),
        expect![[r#"
            Badge  Parts/Badge.cs:1:53
            1 reference in 1 file, complete
            Site/Home.razor
              1:2 new  Home.BuildRenderTree  <Badge Count="1" />"#]],
    );
    let answer = common_answer(["get => 1;", "get => 1 + 1;"], |getter| {
        let count = format!("[Parameter] public int Count {{ {getter} set {{ }} }}");
        checkout.write("Parts/Badge.cs", badge(&count));
        client.call("find_references", json!({"symbol": "Badge.Count"}))
    });
    check(
        &answer,
        expect![[r#"
            Badge.Count  Parts/Badge.cs:1:100
            1 reference in 1 file, complete
            Site/Home.razor
              1:8 write  Home.BuildRenderTree  <Badge Count="1" />"#]],
    );
}

#[test]
fn the_content_of_a_tag_helper_is_a_scope_and_that_of_a_plain_tag_is_not() {
    let checkout = Checkout::empty();
    checkout.write("Site.csproj", project("").replace("NET.Sdk", "NET.Sdk.Web"));
    checkout.write("Program.cs", "System.Console.WriteLine();");
    checkout.write(
        "Pages/Forms.cshtml",
        r#"@page
@addTagHelper *, Microsoft.AspNetCore.Mvc.TagHelpers
@title
<form method="post">@{ var title = 1; }@title</form>
<a asp-page="Forms">@{ var title = "a"; }@title.Length</a>
<div>@{ var lasting = 1; }</div>@lasting
@functions { string title = ""; }
"#,
    );
    let places = ["7:title", "4:28", "5:28", "6:13"].map(|at| format!("Forms.cshtml:{at}"));
    check(
        &cases(places, |place| references(&checkout, place)),
        expect![[r#"
        > Forms.cshtml:7:title
        AspNetCoreGeneratedDocument.Pages_Forms.title  Pages/Forms.cshtml:7:21
        1 reference in 1 file, complete
        Pages/Forms.cshtml
          3:2 read  Pages_Forms.ExecuteAsync  @title
        > Forms.cshtml:4:28
        title  Pages/Forms.cshtml:4:28
        1 reference in 1 file, complete
        Pages/Forms.cshtml
          4:41 read  Pages_Forms.ExecuteAsync  <form method="post">@{ var title = 1; }@title</form>
        > Forms.cshtml:5:28
        title  Pages/Forms.cshtml:5:28
        1 reference in 1 file, complete
        Pages/Forms.cshtml
          5:43 read  Pages_Forms.ExecuteAsync  <a asp-page="Forms">@{ var title = "a"; }@title.Length</a>
        > Forms.cshtml:6:13
        lasting  Pages/Forms.cshtml:6:13
        1 reference in 1 file, complete
        Pages/Forms.cshtml
          6:34 read  Pages_Forms.ExecuteAsync  <div>@{ var lasting = 1; }</div>@lasting
    "#]],
    );
    check(&checkout.call("get_diagnostics", json!({})), expect!["0 errors"]);
}
