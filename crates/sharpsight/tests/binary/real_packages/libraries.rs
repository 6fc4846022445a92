//! Reading code that uses real libraries, and the libraries themselves.

use expect_test::expect_file;
use serde_json::json;

use crate::harness::{Checkout, project_with_packages, solution};
use crate::snapshot::{cases, check_file};

#[test]
fn a_restored_package_binds() {
    let Some(checkout) = Checkout::with_packages() else { return };
    checkout.write("App.csproj", project_with_packages(&[("Serilog", "4.4.0")], ""));
    checkout.write("Use.cs", r#"class Use { void Run() => Serilog.Log.Information("ran"); }"#);
    checkout.dotnet(&["restore"]);
    let answer =
        checkout.call_json("find_references", json!({"symbol": "Serilog.Log.Information(string)"}));
    assert_eq!((&answer["total"], &answer["complete"]), (&json!(1), &json!(true)));
}

#[test]
fn a_member_is_decompiled_to_csharp_where_ilspy_is_installed() {
    let Some(checkout) = Checkout::with_packages() else { return };
    checkout.write("All.slnx", solution(&["New", "Old"]));
    for (name, version) in [("New", "13.0.4"), ("Old", "13.0.3")] {
        checkout.write(
            &format!("{name}/{name}.csproj"),
            project_with_packages(&[("Newtonsoft.Json", version)], ""),
        );
    }
    checkout.dotnet(&["restore"]);
    let decompile = |symbol: &str, version: Option<&str>| {
        let arguments = json!({"assembly": "Newtonsoft.Json", "symbol": symbol, "version": version, "format": "json"});
        let mut command = checkout.command(&["call", "decompile", &arguments.to_string()]);
        let output = command
            .env("PATH", checkout.path("tools"))
            .env("DOTNET_CLI_HOME", checkout.path("home"))
            .output();
        serde_json::from_slice::<serde_json::Value>(&output.unwrap().stdout).unwrap()
    };
    assert_eq!(decompile("JRaw.Create", None)["candidates"], json!(["13.0.3", "13.0.4"]));
    let as_il = decompile("JRaw.Create", Some("13.0.3"));
    let advice = "for C#, run `dotnet tool install --global ilspycmd` (version 11 or later)";
    assert_eq!((&as_il["form"], &as_il["notes"]), (&json!("il"), &json!([advice])));

    checkout.dotnet(&[
        "tool",
        "install",
        "ilspycmd",
        "--version",
        "11.0.0.9375",
        "--tool-path",
        "tools",
    ]);
    let members = cases(["JRaw.Create", "JToken.Parent", "JRaw.JRaw(object)"], |symbol| {
        let answer = decompile(symbol, Some("13.0.4"));
        assert_eq!(answer["form"], "csharp", "{answer}");
        let lines = answer["lines"].as_array().unwrap();
        lines.iter().map(|line| line.as_str().unwrap()).collect::<Vec<_>>().join("\n")
    });
    // Both the package and the decompiler are pinned, so the text is the same everywhere.
    check_file(&members, expect_file!["../snapshots/packages/decompiled_members.txt"]);
    let lines = decompile("JRaw", Some("13.0.4"))["lines"].as_array().unwrap().clone();
    let position =
        |part: &str| lines.iter().position(|line| line.as_str().unwrap().contains(part)).unwrap();
    assert!(
        position("JRaw Create(") < position("// Its code:")
            && position("// Its code:") < position("new JRaw(")
    );
}

#[test]
fn a_column_takes_its_item_type_from_its_grid() {
    let Some(checkout) = Checkout::with_packages() else { return };
    let framework =
        r#"<ItemGroup><FrameworkReference Include="Microsoft.AspNetCore.App" /></ItemGroup>"#;
    let project = project_with_packages(
        &[("Microsoft.AspNetCore.Components.QuickGrid", "10.0.15")],
        framework,
    );
    checkout.write("App.csproj", project.replace("Microsoft.NET.Sdk", "Microsoft.NET.Sdk.Razor"));
    checkout.write("Person.cs", "public class Person { public string Name { get; set; } }");
    let page = "@using Microsoft.AspNetCore.Components.QuickGrid
<QuickGrid Items=\"people\"><PropertyColumn Property=\"@(p => p.Name)\" /></QuickGrid>
@code { System.Linq.IQueryable<Person> people; }";
    checkout.write("People.razor", page);
    checkout.dotnet(&["restore"]);
    checkout.call(
        "rename_symbol",
        json!({"symbol": "Person.Name", "newName": "Title", "applyEdits": true}),
    );
    assert_eq!(checkout.read("People.razor"), page.replace("p.Name", "p.Title"));
}

#[test]
fn a_package_is_read_from_the_folder_that_the_restore_chose() {
    let Some(checkout) = Checkout::with_packages() else { return };
    let windows = "<PropertyGroup><EnableWindowsTargeting>true</EnableWindowsTargeting>
        <DisableTransitiveFrameworkReferenceDownloads>true</DisableTransitiveFrameworkReferenceDownloads></PropertyGroup>";
    let project = project_with_packages(&[("CommunityToolkit.Mvvm", "8.4.2")], windows);
    checkout.write("App.csproj", project.replace("net10.0", "net10.0-windows"));
    checkout.dotnet(&["restore"]);
    let answer =
        checkout.call_json("inspect_package", json!({"packageName": "CommunityToolkit.Mvvm"}));
    assert_eq!(answer["targetFramework"], "net8.0");
}
