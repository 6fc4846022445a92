//! The model of PolySharp.

use expect_test::expect;
use serde_json::json;

use super::modelled_files;
use crate::harness::{Checkout, project_with_packages, reference, solution};
use crate::snapshot::{cases, check};

fn polysharp_project(version: &str, properties: &str, rest: &str) -> String {
    let body = format!(
        "<PropertyGroup><LangVersion>latest</LangVersion>{properties}</PropertyGroup>{rest}"
    );
    project_with_packages(&[("PolySharp", version)], &body).replace("net10.0", "netstandard2.0")
}

#[test]
fn a_range_calls_slice_on_an_old_framework() {
    let checkout = Checkout::empty();
    checkout.write("App.csproj", polysharp_project("1.15.0", "", ""));
    checkout.write(
        "Window.cs",
        "class Window {
            public int Length => 3;
            public Window Slice(int start, int length) => this;
            Window Inner() => this[1..^1];
        }",
    );
    let answer = checkout.call_json("find_references", json!({"symbol": "Window.Slice"}));
    assert_eq!(answer["total"], 1, "{answer}");
}

#[test]
fn a_polyfill_that_a_reference_lends_is_not_declared_again() {
    let friend = r#"<ItemGroup><InternalsVisibleTo Include="App" /></ItemGroup>"#;
    let public = "<PolySharpUsePublicAccessibilityForGeneratedTypes>true\
        </PolySharpUsePublicAccessibilityForGeneratedTypes>";
    let excluded = "<PolySharpExcludeGeneratedTypes>System.Range; System.Index\
        </PolySharpExcludeGeneratedTypes>";
    let libraries = ["stranger", "friend", "friend that embeds", "public", "friend that excludes"];
    let answers = cases(libraries, |&library| {
        let project = match library {
            "stranger" => polysharp_project("1.15.0", "", ""),
            "friend" => polysharp_project("1.15.0", "", friend),
            "friend that embeds" => polysharp_project("1.17.1", "", friend),
            "public" => polysharp_project("1.17.1", public, ""),
            _ => polysharp_project("1.15.0", excluded, friend),
        };
        let checkout = Checkout::empty();
        checkout.write("All.slnx", solution(&["Lib", "App"]));
        checkout.write("Lib/Lib.csproj", project);
        checkout.write("App/App.csproj", polysharp_project("1.15.0", "", &reference("Lib")));
        let files = modelled_files(&checkout).into_iter();
        let with_index = files.filter(|(_, text)| text.contains("struct Index"));
        with_index.map(|(path, _)| path[..3].to_owned()).collect::<Vec<_>>().join(" ")
    });
    check(
        &answers,
        expect![[r#"
        > stranger
        App Lib
        > friend
        Lib
        > friend that embeds
        App Lib
        > public
        Lib
        > friend that excludes
        App
    "#]],
    );
}
