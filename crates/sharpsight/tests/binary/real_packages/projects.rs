//! The project model against real restores and builds.

use serde_json::json;

use crate::harness::{Checkout, project_with_packages};

#[test]
fn an_alias_that_is_newer_than_the_restore_binds() {
    let Some(checkout) = Checkout::with_packages() else { return };
    let project = project_with_packages(&[("Serilog", "4.4.0")], "");
    checkout.write("App.csproj", &project);
    checkout.dotnet(&["restore"]);
    checkout.write("App.csproj", project.replace("Include=", r#"Aliases="logs" Include="#));
    checkout.write(
        "Use.cs",
        r#"extern alias logs; class Use { void Run() => logs::Serilog.Log.Information("ran"); }"#,
    );
    let answer = checkout.call_json("find_references", json!({"symbol": "Use.cs:1:Information"}));
    assert_eq!((&answer["total"], &answer["complete"]), (&json!(1), &json!(true)));
}

#[test]
fn a_generators_output_is_found_in_an_intermediate_folder_of_any_name() {
    let Some(checkout) = Checkout::with_packages() else { return };
    let properties = "<BaseIntermediateOutputPath>work/</BaseIntermediateOutputPath>\
        <PathMap>$(MSBuildThisFileDirectory)=/mapped/</PathMap>";
    checkout.write(
        "Directory.Build.props",
        format!("<Project><PropertyGroup>{properties}</PropertyGroup></Project>"),
    );
    checkout.write("App.csproj", project_with_packages(&[], ""));
    checkout.write(
        "Use.cs",
        "using System.Text.Json.Serialization;
        [JsonSerializable(typeof(int))] partial class Shapes : JsonSerializerContext { }
        class Use { object Get() => Shapes.Default; }",
    );
    checkout.dotnet(&["build"]);
    let answer = checkout.call_json("find_references", json!({"symbol": "Shapes.Default"}));
    assert_eq!((&answer["total"], &answer["complete"]), (&json!(1), &json!(true)));
}
