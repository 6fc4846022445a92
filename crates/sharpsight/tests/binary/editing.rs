//! `rename_symbol`.

use expect_test::{expect, expect_file};
use serde_json::json;

use crate::harness::{Checkout, project, reference, solution};
use crate::snapshot::{case, cases, check, check_file};

fn rename(checkout: &Checkout, symbol: &str, new_name: &str) -> String {
    let arguments =
        json!({"symbol": symbol, "newName": new_name, "applyEdits": true, "acceptRisks": true});
    checkout.call("rename_symbol", arguments)
}

/// Renames a symbol and back, and gives both answers. `§` stands for the name that changes, and
/// `Old` for namesakes that must not.
#[track_caller]
fn there_and_back(code: &str, symbol: &str) -> String {
    let checkout = Checkout::of(&code.replace('§', "Old"));
    let there = rename(&checkout, symbol, "Fresher");
    assert_eq!(checkout.read("Code.cs"), code.replace('§', "Fresher"), "{there}");
    let back = rename(&checkout, &symbol.replace("Old", "Fresher"), "Old");
    assert_eq!(checkout.read("Code.cs"), code.replace('§', "Old"), "{back}");
    case(symbol, &there) + &case("and back", &back)
}

/// Makes each rename in turn, and gives the answers.
fn rename_each(checkout: &Checkout, renames: &[(&str, &str)]) -> String {
    let mut answers = String::new();
    for (symbol, new_name) in renames {
        answers += &case(format!("{symbol} to {new_name}"), &rename(checkout, symbol, new_name));
    }
    answers
}

#[test]
fn every_kind_of_symbol_is_renamed_with_what_goes_with_it_and_back() {
    let mut answers = String::new();
    answers += &there_and_back(
        "interface I { void §(); } class A : I { public virtual void §() { } public void Old(int n) { } }
        class B : A { /** <see cref=\"§()\"/> */ public override void §() { base.§(); Old(1); } } class C : I { void I.§() { } }",
        "B.Old",
    );
    answers += &there_and_back(
        "partial class § { §() { } ~§() { } static § Make() => new(); } partial class § { string Name => nameof(§); }",
        "Old",
    );
    answers += &there_and_back(
        "/// <param name=\"§\">x</param>\nrecord P(int §) { int M(P p) => new P(§: p.§) is { §: 1 } ? (p with { § = 2 }).§ : §; }",
        "P.Old",
    );
    answers += &there_and_back(
        "partial class A {\npartial void M(int §); partial void M(int §) { _ = §; } void N(int Old) => M(§: Old); }",
        "Code.cs:2:Old",
    );
    answers += &there_and_back(
        "partial class A<§> { § a; }\npartial class A<§> where § : class { § b; } class B<Old> { }",
        "Code.cs:2:Old",
    );
    answers += &there_and_back(
        "class A { int M() {\nvar § = 1; var pair = new { § }; var tuple = (§, 2); return pair.§ + tuple.§; } int N(int Old) => Old; }",
        "Code.cs:2:Old",
    );
    answers += &there_and_back(
        "using N.§; namespace N.§ { class A { } } namespace N.§.Deep { class B : N.§.A { } } namespace Old { }",
        "N.Old",
    );
    answers += &there_and_back(
        "enum E { §, Other = § + 1 } class A { bool M(E e) => e is E.§; }",
        "E.Old",
    );
    answers += &there_and_back(
        "class A { void M() {\n§: if (F()) goto §; bool F() => true; } }",
        "Code.cs:2:Old",
    );
    check_file(&answers, expect_file!["snapshots/editing/every_kind_of_symbol.txt"]);
}

#[test]
fn attributes_keywords_and_generated_properties_take_their_own_spellings() {
    let checkout = Checkout::of(
        "using CommunityToolkit.Mvvm.ComponentModel;
        class MarkAttribute : System.Attribute { } [Mark, MarkAttribute] partial class A { int size; int M() => size;
        [ObservableProperty] bool _busy; bool N() => Busy; partial void OnBusyChanged(bool value) { } }",
    );
    checkout.write(
        "App.csproj",
        project(r#"<ItemGroup><PackageReference Include="CommunityToolkit.Mvvm" Version="8.0.0" /></ItemGroup>"#),
    );
    let renames = [("MarkAttribute", "TagAttribute"), ("A.size", "class"), ("A._busy", "_idle")];
    check(
        &rename_each(&checkout, &renames),
        expect![[r#"
            > MarkAttribute to TagAttribute
            MarkAttribute  Code.cs:2:15
            renamed to TagAttribute: 3 edits in 1 file written
            0 new errors, 0 mended, 1 remains
            0 conflicts, 1 file, complete
            edited
              Code.cs 3
            > A.size to class
            A.size  Code.cs:2:93
            renamed to class: 2 edits in 1 file written
            0 new errors, 0 mended, 1 remains
            0 conflicts, 1 file, complete
            edited
              Code.cs 2
            > A._busy to _idle
            A._busy  Code.cs:3:35
            renamed to _idle: 3 edits in 1 file written
            0 new errors, 0 mended, 1 remains
            0 conflicts, 1 file, complete
            with A.Busy, A.OnBusyChanged
            edited
              Code.cs 3
        "#]],
    );
    check(
        &checkout.read("Code.cs"),
        expect![[r#"
            using CommunityToolkit.Mvvm.ComponentModel;
                    class TagAttribute : System.Attribute { } [Tag, TagAttribute] partial class A { int @class; int M() => @class;
                    [ObservableProperty] bool _idle; bool N() => Idle; partial void OnIdleChanged(bool value) { } }"#]],
    );
}

#[test]
fn a_variable_is_renamed_within_its_own_scope() {
    let checkout = Checkout::of(
        "using System.Linq;
class Tally {
    int total = 1;
    int Sum() { int before = total; int extra = 2; return before + extra; }
    int Setter { set { int copy = 0; } }
    int Nested(int[][] rows) => rows.Sum(x => x.Sum(x => x + 1) + x.Length);
    int Labels() { int count = 0; again: if (++count < 3) goto again; return count; }
    int Named() { int Same(int x) => x; return Same(x: 1); }
    int Discards() { int kept = 1; _ = 2; return kept; }
    int Cases(object o) { int hits = 0; switch (o) { case Tally: hits++; break; } return hits; }
}",
    );
    let renames = [
        ("Code.cs:4:extra", "total"),
        ("Code.cs:5:copy", "value"),
        ("Code.cs:6:53", "cell"),
        ("Code.cs:7:count", "again"),
        ("Code.cs:8:x", "y"),
        ("Code.cs:9:kept", "_"),
        ("Code.cs:10:hits", "Tally"),
    ];
    check(
        &rename_each(&checkout, &renames),
        expect![[r#"
            > Code.cs:4:extra to total
            rename_conflict: nothing was written: the name has 1 conflict
            Choose another name, or mend these first:
              Code.cs:4:30 this means Tally.total, and would mean total
            > Code.cs:5:copy to value
            rename_conflict: nothing was written: the name has 2 conflicts
            Choose another name, or mend these first:
              Code.cs:5:18 `value` is declared here already
              Code.cs:5:28 CS0136 value is already the name of a local or a parameter in a scope around this one
            > Code.cs:6:53 to cell
            x  Code.cs:6:53
            renamed to cell: 2 edits in 1 file written
            0 new errors, 0 mended, 0 remain
            0 conflicts, 1 file, complete
            edited
              Code.cs 2
            > Code.cs:7:count to again
            count  Code.cs:7:24
            renamed to again: 3 edits in 1 file written
            0 new errors, 0 mended, 0 remain
            0 conflicts, 1 file, complete
            edited
              Code.cs 3
            > Code.cs:8:x to y
            x  Code.cs:8:32
            renamed to y: 3 edits in 1 file written
            0 new errors, 0 mended, 0 remain
            0 conflicts, 1 file, complete
            edited
              Code.cs 3
            > Code.cs:9:kept to _
            rename_conflict: nothing was written: the name has 1 conflict
            Choose another name, or mend these first:
              Code.cs:9:33 this `_` would no longer be a discard
            > Code.cs:10:hits to Tally
            rename_conflict: nothing was written: the name has 1 conflict
            Choose another name, or mend these first:
              Code.cs:10:59 this means the class Tally, and would mean the local Tally
        "#]],
    );
}

#[test]
fn a_conflict_or_an_impossible_name_writes_nothing() {
    let code = "class A { int a, b; void M(object o) { } void Near(string s) { } int N(int p) { var q = 1; M(\"\"); return a; }
        public override string ToString() => \"\"; public void Run() { } }
        interface I { void Go(); } class B : A, I { void I.Go() { } } class Spare { }";
    let checkout = Checkout::of(code);
    let renames = [
        ("A.a", "b"),
        ("A.a", "p"),
        ("A.Near", "M"),
        ("Code.cs:1:q", "p"),
        ("A.Run", "A"),
        ("Spare", "A"),
        ("A.ToString", "Text"),
        ("System.String", "Text"),
        ("A.a", "two words"),
        ("A.a", "9"),
    ];
    check_file(&rename_each(&checkout, &renames), expect_file!["snapshots/editing/refusals.txt"]);
    assert_eq!(checkout.read("Code.cs"), code);
}

#[test]
fn what_is_left_behind_is_listed_or_renamed_on_request() {
    let code = "[System.Serializable] public class Hero { // Speed in m/s\npublic int Speed;\nobject M(dynamic d) => (d.Speed, \"Speed\");\n#if NEVER\nint N() => Speed;\n#endif\n}";
    let checkout = Checkout::of(code);
    checkout.write("level.tscn", "[node]\nSpeed = 3\n");
    let preview =
        checkout.call("preview_rename", json!({"symbol": "Hero.Speed", "newName": "Pace"}));
    check(
        &preview,
        expect![[r#"
            Hero.Speed  Code.cs:2:12
            can be renamed to Pace only with acceptRisks: 1 edit in 1 file, not written
            0 conflicts, 3 risks, 1 edit, incomplete
            risks
              Hero.Speed: a serializer reads or fills it by the serialized name `Speed`
              a dynamic call spells its name: Code.cs:3
              source that was not compiled spells its name: Code.cs:5
            Code.cs
              2:12 public int Speed;"#]],
    );
    assert_eq!(checkout.read("Code.cs"), code);
    checkout.call("rename_symbol", json!({"symbol": "Hero.Speed", "newName": "Pace", "applyEdits": true, "acceptRisks": true, "renameInComments": true, "renameInStrings": true}));
    check(
        &checkout.read("Code.cs"),
        expect![[r#"
            [System.Serializable] public class Hero { // Pace in m/s
            public int Pace;
            object M(dynamic d) => (d.Speed, "Pace");
            #if NEVER
            int N() => Speed;
            #endif
            }"#]],
    );
}

#[test]
fn every_framework_is_renamed_and_a_file_keeps_its_bytes() {
    let checkout = Checkout::of("class U { void M(Cart c) {\n#if NET9_0\nc.Add();\n#endif\n} }");
    checkout.write(
        "App.csproj",
        project("<PropertyGroup><CodePage>1251</CodePage></PropertyGroup>").replace(
            "TargetFramework>net8.0</TargetFramework",
            "TargetFrameworks>net8.0;net9.0</TargetFrameworks",
        ),
    );
    let encode = |text: &str| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    let source =
        "// Корзина покупателя для этого магазина\r\nclass Cart { public void Add() { } }\r\n";
    checkout.write("Cart.cs", encode(source));
    check(
        &rename(&checkout, "Cart.Add", "追加"),
        expect![[r#"
            unsupported_encoding: Cart.cs is in windows-1251, which cannot hold `追`; nothing was written
            Use other characters, or save the file as UTF-8 with a byte order mark."#]],
    );
    rename(&checkout, "Cart.Add", "Put");
    checkout.call(
        "rename_symbol",
        json!({"symbol": "Cart", "newName": "Bag", "applyEdits": true, "renameFile": true}),
    );
    assert_eq!(
        std::fs::read(checkout.path("Bag.cs")).unwrap(),
        encode(&source.replace("Add", "Put").replace("Cart", "Bag"))
    );
    check(
        &checkout.read("Code.cs"),
        expect![[r#"
            class U { void M(Bag c) {
            #if NET9_0
            c.Put();
            #endif
            } }"#]],
    );
    check(
        &checkout.run(&["--read-only", "rename-symbol", "Bag", "Box", "--apply-edits"]).stderr,
        expect![[r#"
            read_only: `applyEdits`: true would write or run the repository's code, and the server is read-only
            Leave it out, or start the server without --read-only.
        "#]],
    );
}

/// Renames in the fixture `pages`, as a symbol and its new name.
pub const RENAMES_IN_PAGES: &[(&str, &str)] = &[
    ("Book.Title", "Name"),
    ("EditModel", "FormModel"),
    ("Book.cs:9:brief", "terse"),
    ("StarRatingTagHelper", "ScoreBarTagHelper"),
    ("MaxStars", "TopScore"),
    ("Shelf", "Stack"),
];

pub const RENAMES_IN_BLAZOR: &[(&str, &str)] = &[
    ("Card.Caption", "Label"),
    ("Card.IsDone", "Finished"),
    ("Column.Row", "Line"),
    ("Column.OnPicked", "OnChosen"),
    ("Home.AddDraft", "Submit"),
    ("Board.Parts.Column", "Lane"),
    ("Home._limit", "_most"),
];

#[test]
fn a_razor_page_is_renamed_at_its_own_positions() {
    let checkout = Checkout::fixture("pages");
    check_file(
        &rename_each(&checkout, RENAMES_IN_PAGES),
        expect_file!["snapshots/editing/razor_page_answers.txt"],
    );
    check(
        &checkout.read("Pages/Edit.cshtml"),
        expect![[r#"
            @page "{id:int?}"
            @model FormModel
            @inject Stack Stock
            @{
                var heading = Model.Draft.Describe(terse: true);
            }
            <h1>Title: @heading</h1>
            <form method="post">
                <input asp-for="Draft.Name" />
                <span asp-validation-for="Draft.Name"></span>
            </form>
            @foreach (var book in Stock.Books.Where(it => it.Pages > 0))
            {
                <p title="@book.Name">@Html.DisplayFor(_ => book.Name) @Shout(book.Name)</p>
                <score-bar top-score="book.Pages / 100"></score-bar>
            }
            @functions {
                static string Shout(string text) => text.ToUpperInvariant();
            }
        "#]],
    );
}

#[test]
fn a_razor_component_is_renamed_at_its_own_positions() {
    let checkout = Checkout::fixture("blazor");
    check_file(
        &rename_each(&checkout, RENAMES_IN_BLAZOR),
        expect_file!["snapshots/editing/razor_component_answers.txt"],
    );
    check_file(
        &cases(["Home.razor", "Parts/Lane.razor.cs"], |file| checkout.read(file)),
        expect_file!["snapshots/editing/razor_component_files.txt"],
    );
    // `@bind-Count` also names `CountChanged`.
    check(
        &rename(&checkout, "Stepper.Count", "Total"),
        expect![[r#"
            rename_conflict: nothing was written: the name has 1 conflict
            Choose another name, or mend these first:
              Home.razor:10:16 this means Board.Parts.Stepper.CountChanged, and would mean Board.Parts.Stepper.Total"#]],
    );
}

#[test]
fn xaml_is_renamed_where_it_binds_and_listed_where_it_cannot() {
    let checkout = Checkout::of(
        "namespace App; partial class Main { void Save(object s, System.EventArgs e) => Box.Focus(); }
        public class Order { public string Total { get; set; } public static int Max; } public class Badge { public int Count { get; set; } }",
    );
    checkout.write("App.csproj", project("<PropertyGroup><UseWPF>true</UseWPF></PropertyGroup>"));
    let page = r#"<Window x:Class="App.Main" xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation"
        xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml" xmlns:my="clr-namespace:App">
      <Button x:Name="Box" Click="Save" Content="Save" Tag="{Binding Total}" Width="{Binding Width, ElementName=Box}" />
      <DataTemplate DataType="{x:Type my:Order}"><my:Badge Count="{x:Static my:Order.Max}" Tag="{Binding Path=Total.Length}"></my:Badge></DataTemplate>
    </Window>"#;
    checkout.write("Main.xaml", page);
    check(
        &rename(&checkout, "Order.Total", "Sum"),
        expect![[r#"
            App.Order.Total  Code.cs:2:44
            renamed to Sum: 2 edits in 2 files written
            0 new errors, 0 mended, 0 remain
            0 conflicts, 1 risk, 2 files, incomplete
            risks
              markup spells its name: Main.xaml:3
            edited
              Code.cs 1
              Main.xaml 1"#]],
    );
    let renames = [
        ("Main.Save", "Store"),
        ("Main.Box", "Go"),
        ("Badge.Count", "Size"),
        ("Badge", "Chip"),
        ("Order.Max", "Top"),
        ("Order", "Sale"),
        ("App.Main", "Shell"),
    ];
    check_file(
        &rename_each(&checkout, &renames),
        expect_file!["snapshots/editing/xaml_answers.txt"],
    );
    check(
        &checkout.read("Main.xaml"),
        expect![[r#"
            <Window x:Class="App.Shell" xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation"
                    xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml" xmlns:my="clr-namespace:App">
                  <Button x:Name="Go" Click="Store" Content="Save" Tag="{Binding Total}" Width="{Binding Width, ElementName=Go}" />
                  <DataTemplate DataType="{x:Type my:Sale}"><my:Chip Size="{x:Static my:Sale.Top}" Tag="{Binding Path=Sum.Length}"></my:Chip></DataTemplate>
                </Window>"#]],
    );
}

#[test]
fn a_parameter_is_renamed_in_each_header_that_shares_its_body() {
    let checkout = Checkout::empty();
    checkout.write(
        "A.csproj",
        project("")
            .replace("TargetFramework>", "TargetFrameworks>")
            .replace("net8.0", "net8.0;netstandard2.0"),
    );
    checkout.write(
        "A.cs",
        "class A {\n#if NET\nint F(long value)\n#else\nint F(int value)\n#endif\n{ return (int)value; } }",
    );
    checkout.call(
        "rename_symbol",
        json!({"symbol": "A.cs:3:value", "newName": "amount", "applyEdits": true}),
    );
    check(
        &checkout.read("A.cs"),
        expect![[r#"
            class A {
            #if NET
            int F(long amount)
            #else
            int F(int amount)
            #endif
            { return (int)amount; } }"#]],
    );
}

#[test]
fn a_rename_names_exactly_one_declaration() {
    let code = "class Base { public void Go() { } }
class Derived : Base
{
    int Parse(string text) => 1;
    T Parse<T>(byte[] bytes) => default;
    int Price()
    {
        var rebate = Half(2);
        return rebate;
        int Half(int value) => value / 2;
    }
}";
    let checkout = Checkout::of(code);
    let refusals = cases(["Derived.Go", "Derived.Parse", "Code.cs:8"], |symbol| {
        rename(&checkout, symbol, "Other")
    });
    check(
        &refusals,
        expect![[r#"
            > Derived.Go
            symbol_not_found: `Derived.Go` is not declared there, but inherited: it is Base.Go()
            The nearest are:
              Base.Go
            > Derived.Parse
            ambiguous_symbol: `Derived.Parse` matches 2 symbols
            Call again with one of these:
              Derived.Parse(string)
              Derived.Parse<T>
            > Code.cs:8
            position_invalid: Code.cs:8 declares no type or member
            Give file:line, file:line:column or file:line:name; lines and columns start at 1.
        "#]],
    );
    assert_eq!(checkout.read("Code.cs"), code);
    rename(&checkout, "Code.cs:10", "Other");
    assert_eq!(checkout.read("Code.cs"), code.replace("Half", "Other"));
}

/// A library whose `Api.Go` is public and whose `Api.secret` is private, in a solution with one
/// more project.
fn library_beside(other: &str) -> Checkout {
    let checkout = Checkout::empty();
    checkout.write(".git/HEAD", "");
    checkout.write(
        "All.slnx",
        solution(&["Lib"]).replace("</", &format!(r#"<Project Path="{other}" /></"#)),
    );
    checkout.write("Lib/Lib.csproj", project(""));
    checkout.write(
        "Lib/Api.cs",
        "public class Api { int secret; public static void Go() { } public void Idle() { } }",
    );
    checkout
}

#[test]
fn a_rename_does_not_write_while_a_project_did_not_load() {
    let checkout = library_beside("App/App.csproj");
    checkout.write("App/App.csproj", "<Project>");
    check(
        &rename(&checkout, "Api.Go", "Leave"),
        expect![[r#"
            rename_incomplete: nothing was written: a use of the name may lie in what was not read
            Mend these, and call again. preview_rename lists the edits that are known:
              App did not load: App/App.csproj is not valid: the root node was opened but never closed"#]],
    );
    let preview =
        checkout.call_json("preview_rename", json!({"symbol": "Api.Go", "newName": "Leave"}));
    assert_eq!((&preview["safe"], &preview["editCount"]), (&json!(false), &json!(1)));
    rename(&checkout, "Api.secret", "hidden");
    check(
        &checkout.read("Lib/Api.cs"),
        expect![
            "public class Api { int hidden; public static void Go() { } public void Idle() { } }"
        ],
    );
}

#[test]
fn a_project_in_another_language_stops_only_the_renames_of_what_it_spells() {
    let checkout = library_beside("App/App.vbproj");
    checkout.write("App/App.vbproj", project(&reference("Lib")));
    checkout.write("App/Main.vb", "Module M\n  Sub Main()\n    api.go()\n  End Sub\nEnd Module\n");
    check(
        &rename(&checkout, "Api.Go", "Leave"),
        expect![[r#"
            rename_incomplete: nothing was written: a use of the name may lie in what was not read
            Mend these, and call again. preview_rename lists the edits that are known:
              App is not C#, and App/Main.vb may use the name"#]],
    );
    rename(&checkout, "Api.Idle", "Rest");
    check(
        &checkout.read("Lib/Api.cs"),
        expect![
            "public class Api { int secret; public static void Go() { } public void Rest() { } }"
        ],
    );
}

#[test]
fn a_rename_in_a_part_of_a_solution_minds_the_rest() {
    let checkout = library_beside("App/App.csproj");
    checkout.write("App/App.csproj", project(&reference("Lib")));
    checkout.write("App/Use.cs", "class Use { void M() => Api.Go(); }");
    checkout.write(
        "Part.slnf",
        r#"{"solution": {"path": "All.slnx", "projects": ["Lib/Lib.csproj"]}}"#,
    );
    let rename_in = |solution: &str, symbol: &str, new_name: &str| {
        let arguments = json!({"symbol": symbol, "newName": new_name, "applyEdits": true, "solution": solution});
        checkout.call("rename_symbol", arguments)
    };
    let parts = ["Part.slnf", "Lib/Lib.csproj", "Lib", "Lib/Api.cs"];
    check(
        &cases(parts, |part| rename_in(part, "Api.Go", "Leave")),
        expect![[r#"
            > Part.slnf
            rename_incomplete: nothing was written: a use of the name may lie in what was not read
            Mend these, and call again. preview_rename lists the edits that are known:
              App is not loaded, and App/Use.cs may use the name: pass All.slnx as `solution`
            > Lib/Lib.csproj
            rename_incomplete: nothing was written: a use of the name may lie in what was not read
            Mend these, and call again. preview_rename lists the edits that are known:
              App is not loaded, and ../App/Use.cs may use the name: pass ../All.slnx as `solution`
            > Lib
            rename_incomplete: nothing was written: a use of the name may lie in what was not read
            Mend these, and call again. preview_rename lists the edits that are known:
              App is not loaded, and ../App/Use.cs may use the name: pass ../All.slnx as `solution`
            > Lib/Api.cs
            rename_incomplete: nothing was written: a use of the name may lie in what was not read
            Mend these, and call again. preview_rename lists the edits that are known:
              App is not loaded, and ../App/Use.cs may use the name: pass ../All.slnx as `solution`
        "#]],
    );
    rename_in("Part.slnf", "Api.Idle", "Rest");
    check(
        &checkout.read("Lib/Api.cs"),
        expect![
            "public class Api { int secret; public static void Go() { } public void Rest() { } }"
        ],
    );
}
