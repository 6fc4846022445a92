//! What `.resx` files declare, with no package and no build.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, references};
use crate::snapshot::{cases, check, common_answer};

const PACKAGE: &str = r#"<PackageReference Include="Microsoft.CodeAnalysis.ResxSourceGenerator"
    Version="5.0.0-1.25277.114" PrivateAssets="all" />"#;

const STRINGS: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<root>
  <!-- <data name="Example"><value>In a comment</value></data> -->
  <data name="Hello"><value>Hello, {0} &amp; &lt;you&gt;!
  }" */ </value></data>
  <data name="a &quot;b&quot;\"><value /></data>
  <data name="class"><value>{x}</value></data>
</root>"#;

fn checkout(items: &str, code: &str) -> Checkout {
    let checkout = Checkout::of(code);
    checkout.write("App.csproj", project(&format!("<ItemGroup>{items}</ItemGroup>")));
    checkout.write("Texts/Strings.resx", STRINGS);
    checkout
}

fn diagnostics(checkout: &Checkout) -> String {
    checkout.call("get_diagnostics", json!({"mode": "quick"}))
}

#[test]
fn each_key_is_a_member_that_is_shown_in_the_resx() {
    let code = "using App.Texts;
class Use { string All() => Strings.Hello + Strings.a__b__ + Strings.@class + Strings.Example; }";
    let checkout = checkout(PACKAGE, code);
    checkout.write("Texts/Strings.de.resx", STRINGS);
    checkout.write("Texts/Strings.fil.resx", STRINGS);
    checkout.write("Texts/Strings.zh-Hans.resx", STRINGS);
    check(
        &references(&checkout, "Strings.Hello"),
        expect![[r#"
        App.Texts.Strings.Hello  Texts/Strings.resx:4:15
        1 reference in 1 file, complete
        Code.cs
          2:37 read  Use.All  class Use { string All() => Strings.Hello + Strings.a__b__ + Strings.@class + Strings.Example; }"#]],
    );
    check(
        &diagnostics(&checkout),
        expect![[r#"
            1 error in 1 file
            analyzers and generators not run (Microsoft.CodeAnalysis.ResxSourceGenerator); mode compiler runs them
            Code.cs
              2:87 error CS0117 Strings has no member Example"#]],
    );
}

#[test]
fn encodings_and_line_ends_move_no_resource() {
    let answer = common_answer(["plain", "mark", "crlf", "utf-16"], |&form| {
        let checkout = checkout(PACKAGE, "");
        let marked = format!("\u{feff}{STRINGS}");
        let bytes = match form {
            "mark" => marked.into_bytes(),
            "crlf" => STRINGS.replace('\n', "\r\n").into_bytes(),
            "utf-16" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => STRINGS.into(),
        };
        checkout.write("Texts/Strings.resx", bytes);
        references(&checkout, "Strings.a__b__")
    });
    check(
        &answer,
        expect![[r#"
        App.Texts.Strings.a__b__  Texts/Strings.resx:6:15
        0 references, complete"#]],
    );
}

#[test]
fn a_resx_declares_nothing_unless_a_generator_is_asked_for() {
    let checkout = checkout("", "class Use { string Get() => App.Texts.Strings.Hello; }");
    check(
        &diagnostics(&checkout),
        expect![[r#"
            1 error in 1 file
            Code.cs
              1:29 error CS0103 nothing named App is in scope"#]],
    );
}

#[test]
fn a_resx_that_cannot_be_modelled_leaves_names_in_doubt_and_says_why() {
    let texts = ["<root><data name='Hello'><val", "<root><data><value /></data></root>", ""];
    let answers = cases(texts, |text| {
        let item = r#"<EmbeddedResource Update="**/*.resx" StronglyTypedLanguage="C#" />"#;
        let checkout = checkout(item, "class Use { string Get() => App_Texts_Strings.Hello; }");
        checkout.write("Texts/Strings.resx", text);
        diagnostics(&checkout)
    });
    check(
        &answers,
        expect![[r#"
            > <root><data name='Hello'><val
            0 errors, 1 possible error
            not read, so a build may fail in MSBuild: Strings.resx: the root node was opened but never closed
            not certain, since MSBuild (Strings.resx: the root node was opened but never closed) may generate the name; mode compiler settles it
              Code.cs
                1:29 error CS0103 nothing named App_Texts_Strings is in scope
            > <root><data><value /></data></root>
            0 errors, 1 possible error
            not read, so a build may fail in MSBuild: Strings.resx: the <data> on line 1 has no name
            not certain, since MSBuild (Strings.resx: the <data> on line 1 has no name) may generate the name; mode compiler settles it
              Code.cs
                1:29 error CS0103 nothing named App_Texts_Strings is in scope
            >
            0 errors, 1 possible error
            not read, so a build may fail in MSBuild: Strings.resx: the document does not have a root node
            not certain, since MSBuild (Strings.resx: the document does not have a root node) may generate the name; mode compiler settles it
              Code.cs
                1:29 error CS0103 nothing named App_Texts_Strings is in scope
        "#]],
    );
}

#[test]
fn a_lookup_that_the_user_writes_is_used() {
    let item = r#"<EmbeddedResource Update="Texts/Strings.resx" OmitGetResourceString="true" />"#;
    let code = "namespace App.Texts;
static partial class Strings { static string GetResourceString(string key) => key; }";
    let checkout = checkout(&format!("{PACKAGE}{item}"), code);
    check(
        &references(&checkout, "Strings.GetResourceString"),
        expect![[r#"
            App.Texts.Strings.GetResourceString(string)  Code.cs:2:46
            3 references in 1 file, complete
            Texts/Strings.resx
              4:15 call implicit  Strings.Hello  <data name="Hello"><value>Hello, {0} &amp; &lt;you&gt;!
              6:15 call implicit  Strings.a__b__  <data name="a &quot;b&quot;\"><value /></data>
              7:15 call implicit  Strings.class  <data name="class"><value>{x}</value></data>"#]],
    );
}

#[test]
fn msbuilds_class_gives_way_to_a_designer_file_that_is_there() {
    let item = r#"<EmbeddedResource Update="Texts/Strings.resx" StronglyTypedLanguage="CSharp"
        StronglyTypedClassName="Strings" StronglyTypedFileName="Texts/Strings.Designer.cs" />"#;
    let checkout = checkout(item, "class Use { string Get() => Strings._class; }");
    check(
        &references(&checkout, "Strings._class"),
        expect![[r#"
        Strings._class  Texts/Strings.resx:7:15
        1 reference in 1 file, complete
        Code.cs
          1:37 read  Use.Get  class Use { string Get() => Strings._class; }"#]],
    );
    checkout.write("Texts/Strings.Designer.cs", "class Strings { public static string _class; }");
    check(
        &references(&checkout, "Strings._class"),
        expect![[r#"
        Strings._class  Texts/Strings.Designer.cs:1:38
        1 reference in 1 file, complete
        Code.cs
          1:37 read  Use.Get  class Use { string Get() => Strings._class; }"#]],
    );
}

#[test]
fn arcade_declares_a_class_for_the_files_that_ask_for_one() {
    let code = "class Use { string Get() => Own.Strings.FormatHello(p0: 1) + SR.Hello; }";
    let checkout = checkout("", code);
    let body = r#"<Import Project="Sdk.targets" Sdk="Microsoft.DotNet.Arcade.Sdk" />
        <PropertyGroup>
          <GenerateResxSourceEmitFormatMethods>true</GenerateResxSourceEmitFormatMethods>
        </PropertyGroup>
        <ItemGroup>
          <EmbeddedResource Update="Texts/Strings.resx" GenerateSource="true" Namespace="Own" />
          <EmbeddedResource Update="Errors.resx" GenerateSource="true" ClassName="SR" />
        </ItemGroup>"#;
    checkout.write("App.csproj", project(body));
    checkout.write("Errors.resx", STRINGS);
    checkout.write("Plain.resx", STRINGS);
    let symbols =
        ["Strings.FormatHello", "SR.Hello", "T:App.Errors", "T:App.Plain", "SR.Formatclass"];
    check(
        &cases(symbols, |symbol| references(&checkout, symbol)),
        expect![[r#"
        > Strings.FormatHello
        Own.Strings.FormatHello(object)  Texts/Strings.resx:4:15
        1 reference in 1 file, complete
        Code.cs
          1:41 call  Use.Get  class Use { string Get() => Own.Strings.FormatHello(p0: 1) + SR.Hello; }
        > SR.Hello
        SR.Hello  Errors.resx:4:15
        1 reference in 1 file, complete
        Code.cs
          1:65 read  Use.Get  class Use { string Get() => Own.Strings.FormatHello(p0: 1) + SR.Hello; }
        > T:App.Errors
        App.Errors  Errors.resx:1:1
        0 references, complete
        > T:App.Plain
        symbol_not_found: no symbol matches `T:App.Plain`
        Search with find_symbols, or see what loaded with project_overview.
        > SR.Formatclass
        symbol_not_found: no symbol matches `SR.Formatclass`
        Search with find_symbols, or see what loaded with project_overview.
    "#]],
    );
}
