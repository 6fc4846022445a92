//! `rename_symbol`.

use serde_json::json;

use crate::harness::{Checkout, assert_has, project, reference, solution};

fn rename(checkout: &Checkout, symbol: &str, new_name: &str) -> String {
    checkout
        .call("rename_symbol", json!({"symbol": symbol, "newName": new_name, "applyEdits": true}))
}

/// `§` stands for the name that changes, and `Old` for namesakes that must not.
#[track_caller]
fn assert_renames(code: &str, symbol: &str) {
    let checkout = Checkout::of(&code.replace('§', "Old"));
    assert_has(&rename(&checkout, symbol, "Fresher"), &["renamed to Fresher"]);
    assert_eq!(checkout.read("Code.cs"), code.replace('§', "Fresher"));
    assert_has(&rename(&checkout, &symbol.replace("Old", "Fresher"), "Old"), &["renamed to Old"]);
    assert_eq!(checkout.read("Code.cs"), code.replace('§', "Old"));
}

#[test]
fn every_kind_of_symbol_is_renamed_with_what_goes_with_it_and_back() {
    assert_renames(
        "interface I { void §(); } class A : I { public virtual void §() { } public void Old(int n) { } }
        class B : A { /** <see cref=\"§()\"/> */ public override void §() { base.§(); Old(1); } } class C : I { void I.§() { } }",
        "B.Old",
    );
    assert_renames(
        "partial class § { §() { } ~§() { } static § Make() => new(); } partial class § { string Name => nameof(§); }",
        "Old",
    );
    assert_renames(
        "/// <param name=\"§\">x</param>\nrecord P(int §) { int M(P p) => new P(§: p.§) is { §: 1 } ? (p with { § = 2 }).§ : §; }",
        "P.Old",
    );
    assert_renames(
        "partial class A {\npartial void M(int §); partial void M(int §) { _ = §; } void N(int Old) => M(§: Old); }",
        "Code.cs:2:Old",
    );
    assert_renames(
        "partial class A<§> { § a; }\npartial class A<§> where § : class { § b; } class B<Old> { }",
        "Code.cs:2:Old",
    );
    assert_renames(
        "class A { int M() {\nvar § = 1; var pair = new { § }; var tuple = (§, 2); return pair.§ + tuple.§; } int N(int Old) => Old; }",
        "Code.cs:2:Old",
    );
    assert_renames(
        "using N.§; namespace N.§ { class A { } } namespace N.§.Deep { class B : N.§.A { } } namespace Old { }",
        "N.Old",
    );
    assert_renames("enum E { §, Other = § + 1 } class A { bool M(E e) => e is E.§; }", "E.Old");
    assert_renames(
        "class A { void M() {\n§: if (F()) goto §; bool F() => true; } }",
        "Code.cs:2:Old",
    );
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
    for (symbol, new_name) in
        [("MarkAttribute", "TagAttribute"), ("A.size", "class"), ("A._busy", "_idle")]
    {
        assert_has(&rename(&checkout, symbol, new_name), &["renamed to"]);
    }
    assert_has(
        &checkout.read("Code.cs"),
        &[
            "[Tag, TagAttribute]",
            "int @class; int M() => @class;",
            "_idle; bool N() => Idle;",
            "OnIdleChanged",
        ],
    );
}

#[test]
fn a_conflict_or_an_impossible_name_writes_nothing() {
    let code = "class A { int a, b; void M(object o) { } void Near(string s) { } int N(int p) { var q = 1; M(\"\"); return a; }
        public override string ToString() => \"\"; public void Run() { } }
        interface I { void Go(); } class B : A, I { void I.Go() { } } class Spare { }";
    let checkout = Checkout::of(code);
    for (symbol, new_name, expected) in [
        ("A.a", "b", "CS0102"),
        ("A.a", "p", "means A.a, and would mean p"),
        ("A.Near", "M", "means A.M(object), and would mean A.M(string)"),
        ("Code.cs:1:q", "p", "`p` is declared here already"),
        ("A.Run", "A", "`A` is declared here already"),
        ("Spare", "A", "CS0101"),
        ("A.ToString", "Text", "cannot_rename"),
        ("System.String", "Text", "is compiled"),
        ("A.a", "two words", "invalid_name"),
        ("A.a", "9", "invalid_name"),
    ] {
        assert_has(&rename(&checkout, symbol, new_name), &[expected]);
        assert_eq!(checkout.read("Code.cs"), code);
    }
}

#[test]
fn what_is_left_behind_is_listed_or_renamed_on_request() {
    let code = "[System.Serializable] public class Hero { // Speed in m/s\npublic int Speed;\nobject M(dynamic d) => (d.Speed, \"Speed\");\n#if NEVER\nint N() => Speed;\n#endif\n}";
    let checkout = Checkout::of(code);
    checkout.write("level.tscn", "[node]\nSpeed = 3\n");
    let preview =
        checkout.call("preview_rename", json!({"symbol": "Hero.Speed", "newName": "Pace"}));
    assert_has(
        &preview,
        &[
            "dynamic",
            "inactive #if",
            "strings that spell",
            "stored data",
            "level.tscn",
            "incomplete",
        ],
    );
    assert_eq!(checkout.read("Code.cs"), code);
    checkout.call("rename_symbol", json!({"symbol": "Hero.Speed", "newName": "Pace", "applyEdits": true, "renameInComments": true, "renameInStrings": true}));
    assert_has(&checkout.read("Code.cs"), &["// Pace in", "(d.Speed, \"Pace\")", "N() => Speed"]);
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
    assert_has(
        &rename(&checkout, "Cart.Add", "追加"),
        &["unsupported_encoding", "nothing was written"],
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
    assert_has(&checkout.read("Code.cs"), &["M(Bag c)", "c.Put();"]);
    assert_has(
        &checkout.run(&["--read-only", "rename-symbol", "Bag", "Box", "--apply-edits"]).stderr,
        &["read_only"],
    );
}

/// With a part of a markup file that shows each.
pub const MARKUP_RENAMES: [(&str, &str, &str, &str, &str); 13] = [
    (
        "pages",
        "Book.Title",
        "Name",
        "Pages/Edit.cshtml",
        "<h1>Title: @heading</h1>\n<form method=\"post\">\n    <input asp-for=\"Draft.Name\" />",
    ),
    ("pages", "EditModel", "FormModel", "Pages/Edit.cshtml", "@model FormModel"),
    ("pages", "Book.cs:9:brief", "terse", "Pages/Edit.cshtml", "Describe(terse: true)"),
    (
        "pages",
        "StarRatingTagHelper",
        "ScoreBarTagHelper",
        "Pages/Edit.cshtml",
        "100\"></score-bar>",
    ),
    ("pages", "MaxStars", "TopScore", "Pages/Edit.cshtml", "top-score=\"book.Pages"),
    ("pages", "Shelf", "Stack", "Pages/Edit.cshtml", "@inject Stack Stock"),
    ("blazor", "Card.Caption", "Label", "Home.razor", "@bind-Value=\"_draft.Label\""),
    ("blazor", "Card.IsDone", "Finished", "Home.razor", "@bind=\"card.Finished\""),
    ("blazor", "Column.Row", "Line", "Home.razor", "</Line>"),
    ("blazor", "Column.OnPicked", "OnChosen", "Home.razor", "OnChosen=\"(Card"),
    ("blazor", "Home.AddDraft", "Submit", "Home.razor", "@onclick=\"Submit\""),
    ("blazor", "Board.Parts.Column", "Lane", "Parts/Lane.razor.cs", "class Lane<TCard>"),
    ("blazor", "Home._limit", "_most", "Home.razor", "@bind-Count=\"_most\""),
];

#[test]
fn razor_is_renamed_at_its_own_positions() {
    let (pages, blazor) = (Checkout::fixture("pages"), Checkout::fixture("blazor"));
    for (fixture, symbol, new_name, file, expected) in MARKUP_RENAMES {
        let checkout = if fixture == "pages" { &pages } else { &blazor };
        assert_has(&rename(checkout, symbol, new_name), &["renamed to"]);
        assert_has(&checkout.read(file), &[expected]);
    }
    assert_has(&rename(&blazor, "Stepper.Count", "Total"), &["rename_conflict", "CountChanged"]);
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
    assert_has(&rename(&checkout, "Order.Total", "Sum"), &["renamed to", "left behind: in markup"]);
    for (symbol, new_name) in [
        ("Main.Save", "Store"),
        ("Main.Box", "Go"),
        ("Badge.Count", "Size"),
        ("Badge", "Chip"),
        ("Order.Max", "Top"),
        ("Order", "Sale"),
        ("App.Main", "Shell"),
    ] {
        assert_has(&rename(&checkout, symbol, new_name), &["renamed to"]);
    }
    let expected = [
        r#"x:Class="App.Shell""#,
        r#"x:Name="Go" Click="Store" Content="Save" Tag="{Binding Total}" Width="{Binding Width, ElementName=Go}""#,
        r#"{x:Type my:Sale}"><my:Chip Size="{x:Static my:Sale.Top}" Tag="{Binding Path=Sum.Length}"></my:Chip>"#,
    ];
    assert_has(&checkout.read("Main.xaml"), &expected);
}

#[test]
fn a_parameter_is_renamed_in_each_header_that_shares_its_body() {
    let checkout = Checkout::empty();
    checkout.write(
        "A.csproj",
        crate::harness::project("")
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
    assert_eq!(checkout.read("A.cs").matches("amount").count(), 3);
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
    for (symbol, refusal) in [
        (
            "Derived.Go",
            "symbol_not_found: `Derived.Go` is not declared there, but inherited: it is Base.Go()",
        ),
        ("Derived.Parse", "ambiguous_symbol: `Derived.Parse` matches 2 symbols"),
        ("Code.cs:8", "position_invalid: Code.cs:8 declares no type or member"),
    ] {
        assert_eq!(rename(&checkout, symbol, "Other").lines().next(), Some(refusal));
        assert_eq!(checkout.read("Code.cs"), code);
    }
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
    assert_has(&rename(&checkout, "Api.Go", "Leave"), &["rename_incomplete", "App did not load"]);
    let preview =
        checkout.call_json("preview_rename", json!({"symbol": "Api.Go", "newName": "Leave"}));
    assert_eq!((&preview["safe"], &preview["editCount"]), (&json!(false), &json!(1)));
    rename(&checkout, "Api.secret", "hidden");
    assert_has(&checkout.read("Lib/Api.cs"), &["int hidden;", "void Go()"]);
}

#[test]
fn a_project_in_another_language_stops_only_the_renames_of_what_it_spells() {
    let checkout = library_beside("App/App.vbproj");
    checkout.write("App/App.vbproj", project(&reference("Lib")));
    checkout.write("App/Main.vb", "Module M\n  Sub Main()\n    api.go()\n  End Sub\nEnd Module\n");
    assert_has(
        &rename(&checkout, "Api.Go", "Leave"),
        &["rename_incomplete", "App/Main.vb may use the name"],
    );
    rename(&checkout, "Api.Idle", "Rest");
    assert_has(&checkout.read("Lib/Api.cs"), &["void Go()", "void Rest()"]);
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
    for part in ["Part.slnf", "Lib/Lib.csproj", "Lib", "Lib/Api.cs"] {
        assert_has(
            &rename_in(part, "Api.Go", "Leave"),
            &["rename_incomplete", "App is not loaded", "All.slnx"],
        );
    }
    rename_in("Part.slnf", "Api.Idle", "Rest");
    assert_has(&checkout.read("Lib/Api.cs"), &["void Go()", "void Rest()"]);
}
