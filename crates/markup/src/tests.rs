//! Markup in, C# out; and the map between the two.

use sharpsight_syntax::ParseOptions;

use crate::{Document, File, Position, Presentation, Project};

const WPF: &str = r#"xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation"
    xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml""#;

/// The document of the last file.
fn document(files: &[(&str, &str)]) -> Option<Document> {
    let files: Vec<_> = files.iter().map(|&(path, text)| File { path, text }).collect();
    let last = files.len() - 1;
    Project::new("My.Shop", Presentation::Wpf, files).document(last, None)
}

/// The last file's C#, which must parse and have some parts; on one line and without `global::`.
#[track_caller]
fn check(files: &[(&str, &str)], parts: &[&str]) -> String {
    let text = document(files).unwrap().text;
    assert!(
        sharpsight_syntax::parse(text.clone(), &ParseOptions::default()).errors().is_empty(),
        "{text}"
    );
    let text = text.replace("global::", "").split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(text.contains(part), "no `{part}` in: {text}");
    }
    text
}

#[test]
fn a_component_is_named_after_its_path() {
    let class = "public partial class A_b_c : Microsoft.AspNetCore.Components.ComponentBase";
    check(
        &[("My-Pages/1 sub/A-b.c.razor", "<p/>")],
        &["namespace My.Shop.My_Pages._1_sub {", class],
    );
    check(&[("Pages/A.razor", "@namespace Own")], &["namespace Own {"]);
    check(&[("_Imports.razor", "")], &["namespace My.Shop {", "class _Imports : object"]);
}

#[test]
fn imports_apply_to_their_folder_and_below_and_the_nearest_wins() {
    let text = check(
        &[
            (
                "_Imports.razor",
                "@using Outer\n@inherits Far\n@inject Old Clock\n@inject Log Log\n@implements IAny",
            ),
            ("Ui/_Imports.razor", "@namespace Space\n@inherits Near"),
            ("Other/_Imports.razor", "@using Unrelated"),
            ("Ui/_ViewImports.cshtml", "@using Unrelated"),
            ("Ui/Deep/Card.razor", "@inject Map<int, string> Clock;"),
        ],
        &[
            "namespace Space.Deep {",
            "using Outer;",
            "Card : Near, IAny {",
            "Map<int, string> Clock {",
            "Log Log {",
        ],
    );
    assert!(!text.contains("Unrelated") && !text.contains("Old"), "{text}");
}

#[test]
fn directives_make_the_header() {
    let source = "@page \"/a//b\"\r\n@layout Main @* why *@\r\n  @using static System.Math;\r\n@using (Open()) { }\r\n\
        @attribute [Tag(1,\r\n 2)]\r\n@typeparam T where T : class, new()\r\n@typeparam U\r\n@implements IList<T>\r\n\
        @model.Name <a @inject=\"no\">me@using.example @@inherits No</a>";
    let text = check(
        &[("Grid.razor", source)],
        &[
            "using static System.Math; [Tag(1, 2)]",
            "LayoutAttribute(typeof(Main))]",
            "RouteAttribute(\"/a//b\")]",
            "Grid<T, U> : Microsoft.AspNetCore.Components.ComponentBase, IList<T> where T : class, new() { protected override void BuildRenderTree",
        ],
    );
    assert!(!text.contains("Open"), "{text}");
}

#[test]
fn a_code_block_ends_at_its_own_brace() {
    let members = [
        r#"string a = "}\"}"; char b = '}', c = '\'';"#,
        r#"string a = @"}""\", b = $"{{{(x ? "}" : "\"")}:{d:h'}", c = $@"{"}"}\";"#,
        "string a = \"\"\"\n}\"\"\n\"\"\", b = $$\"\"\"}\"\"\", c = \"\";",
        "// }'\n/* } */\n#region it's }\nint a;\n#endregion\n",
        "bool F(List<int> a) { if (a is { Count: <Max }) { } return a.Count <b; }",
    ];
    for members in members {
        let text =
            document(&[("A.razor", &format!("@code\n{{{members}}}<p>after}}</p>"))]).unwrap().text;
        assert!(
            text.contains(&format!("{{\n{members}\n#nullable restore\nprotected override")),
            "{text}"
        );
    }
}

#[test]
fn markup_inside_members_becomes_code() {
    let source = "@functions { @* } *@ Part A => @<p class=\"a>b\">it's <p>}</p></p>;\n\
        void B() { <br> <Row Of=\"() => 1\" /> @:don't }\n int kept; } }\n@code { int last; }";
    check(
        &[("A.razor", source)],
        &[
            "{ Part A => __builder => { }; void B() {",
            "int kept; } #nullable restore int last; #nullable restore protected",
        ],
    );
}

#[test]
fn blocks_in_comments_and_strings_declare_nothing() {
    let source = "@*\n@code { int no; }\n*@<!--\n@code { int no; }\n-->\n@{ var s = @\"\n@code { int no; }\"; }\n\
        @code { int yes; }";
    check(&[("A.razor", source)], &["ComponentBase { int yes; #nullable restore protected"]);
}

#[test]
fn views_and_pages_are_internal_classes() {
    let view = "namespace AspNetCoreGeneratedDocument {";
    check(
        &[("Views/Cart.cshtml", "@model Cart")],
        &[view, "internal sealed class Views_Cart :", "RazorPage<Cart>"],
    );
    check(
        &[
            ("Pages/_ViewImports.cshtml", "@namespace Site.Pages\n@inject Clock Clock"),
            ("Pages/Admin/Index.cshtml", "@page\n@model IndexModel"),
        ],
        &[
            "Site.Pages.Admin {",
            "Pages_Admin_Index :",
            "Page { public IndexModel Model {",
            "public Clock Clock {",
        ],
    );
}

#[test]
fn a_wpf_window_has_a_field_for_each_name_in_its_own_scope() {
    let source = format!(
        r#"<?xml version="1.0"?><!-- <Old x:Name="no"/> -->
        <Window x:Class="Ui.Main" x:Name="self" {WPF} xmlns:c="clr-namespace:Ui.Parts;assembly=Parts" xmlns:v="urn:vendor">
          <Window.Resources><Storyboard x:Name="no" /></Window.Resources>
          <ListBox Name="list"><DataTemplate><Button x:Name="no" /></DataTemplate></ListBox>
          <c:Dial x:Name='dial' x:FieldModifier="Public" /> <Path x:Name="lock"/> <v:Chart x:Name="chart"/>
          <c:Inner xmlns:c="clr-namespace:Other" x:Name="inner"/> <c:Half x:Name="half" <Run x:Name="run"/>
        </Window>"#
    );
    let text = check(
        &[("Main.xaml", &source)],
        &[
            "namespace Ui { public partial class Main : System.Windows.Window {",
            "public void InitializeComponent() { }",
            "internal Ui.Main self; internal System.Windows.Controls.ListBox list; public Ui.Parts.Dial dial;",
            "System.Windows.Shapes.Path @lock; internal UnknownXmlNamespace.Chart chart;",
            "Other.Inner inner; internal Ui.Parts.Half half; internal System.Windows.Documents.Run run;",
        ],
    );
    assert!(!text.contains(" no;"), "{text}");
    assert!(document(&[("Styles.xaml", &format!("<ResourceDictionary {WPF}/>"))]).is_none());
}

#[test]
fn maui_and_win_ui_keep_their_fields_private() {
    let maui = r#"<b:Base xmlns="http://schemas.microsoft.com/dotnet/2021/maui" xmlns:b="clr-namespace:Ui"
        xmlns:y="http://schemas.microsoft.com/winfx/2009/xaml" y:Class="Home" y:TypeArguments="b:Box(y:String), b:Cart">
        <Label y:Name="title" /><Label Name="no" /></b:Base>"#;
    let members =
        "private Microsoft.Maui.Controls.Label title; private void InitializeComponent() { } }";
    check(
        &[("Home.xaml", maui)],
        &["> partial class Home : Ui.Base<Ui.Box<System.String>, Ui.Cart> {", members],
    );
    let win_ui = format!(
        r#"<Page x:Class="Ui.Home" {WPF} xmlns:l="using:Ui"><l:Dial x:Name="dial"/></Page>"#
    );
    check(
        &[("Home.xaml", &win_ui)],
        &["Home : Microsoft.UI.Xaml.Controls.Page", "private Ui.Dial dial;"],
    );
}

#[test]
fn the_map_leads_both_ways() {
    let source = "<p>é</p>\n@code { int count; }";
    let Document { text, map } =
        document(&[("_Imports.razor", "@inject Log log"), ("Tally.razor", source)]).unwrap();
    let places = [
        ("count", 1, source.find("count").unwrap(), true),
        ("log ", 0, 12, true),
        ("Tally", 1, 0, false),
    ];
    for (word, file, offset, is_written) in places {
        let (generated, position) =
            (text.find(word).unwrap() as u32, Position { file, offset: offset as u32 });
        assert_eq!(
            (map.to_markup(generated), map.is_written(generated)),
            (position, is_written),
            "{word}"
        );
        assert_eq!(map.to_generated(position), Some(generated), "{word}");
    }
    assert_eq!(map.to_generated(Position { file: 1, offset: 1 }), None);
}

#[test]
fn any_text_gives_a_map_that_is_true_to_it() {
    let pieces = "@|@code {|\n@code{|\n@using |\n@inject A |\n@typeparam |\n@attribute [|\n@namespace |\n@inherits A<TModel>|\
        \n@page|\n@model |@*|*@|@{|@(|@<|@:|{|}|(|)|]|\"|\"\"\"|'|$|$\"{|\\|/|/*|//|#|:|;|,|=|<|>|</|/>|<p|</p>|<!--|-->|\
        <![|<?| |\n|\r|é|𝒳|\u{a0}|a| x:Name=\"| x:TypeArguments=\"| xmlns:x=\"|<Style>";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3000 {
        let garbage: String =
            (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let xaml = format!("<Window x:Class=\"A.B\" {WPF} {garbage}");
        for (path, source) in
            [("A.razor", &garbage), ("A.cshtml", &garbage), ("A.xaml", &garbage), ("A.xaml", &xaml)]
        {
            let Some(Document { text, map }) = document(&[(path, source)]) else { continue };
            for (at, c) in text.char_indices() {
                let there = &source[map.to_markup(at as u32).offset as usize..];
                assert!(!map.is_written(at as u32) || there.starts_with(c), "{source:?}");
            }
        }
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    for opening in ["{", "$\"{", "<p>", "@<p>", "\n@{", "\n@attribute ["] {
        assert!(document(&[("A.razor", &format!("@code {{{}", opening.repeat(50_000)))]).is_some());
        assert!(document(&[("A.razor", &opening.repeat(50_000))]).is_some());
    }
    assert!(
        document(&[("A.xaml", &format!("<A x:Class=\"A\" {WPF}>{}", "<B></C>".repeat(50_000)))])
            .is_some()
    );
}
