//! `inspect_package` and `decompile`.

use serde_json::json;

use crate::harness::{Checkout, assert_has, project};

#[test]
fn the_framework_is_listed_with_no_sdk_and_only_by_its_exact_name() {
    let checkout = Checkout::of("class Own { }");
    let mut client = checkout.serve(&[]);
    let listed = client.call(
        "inspect_package",
        json!({"packageName": "System.Collections", "typeFilter": "Generic.Stack", "memberFilter": "TryPop"}),
    );
    assert_has(
        &listed,
        &[
            "(framework)",
            "class System.Collections.Generic.Stack<T>",
            "\n  bool TryPop(out T result)",
        ],
    );
    assert_has(
        &client.error("inspect_package", json!({"packageName": "System.Collect"})),
        &["package_not_found"],
    );
    assert_has(
        &client.error("inspect_package", json!({"packageName": "../x"})),
        &["invalid_argument"],
    );
    checkout.write("bad.dll", "text");
    assert_has(
        &client.error("inspect_package", json!({"packageName": "bad.dll"})),
        &["assembly_unreadable", "no PE header"],
    );
    assert_has(
        &client.call("decompile", json!({"symbol": "System.String.Trim(char)"})),
        &["declarations alone", "string Trim(char trimChar)"],
    );
    assert_has(&client.error("decompile", json!({"symbol": "Own"})), &["get_source_text"]);
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_a_package_is_read_from_a_temporary_restore_and_from_the_cache() {
    let maker = Checkout::empty().with_sdk();
    let net10 = |body: &str| project(body).replace("net8.0", "net10.0");
    maker.write("Example.SDK.csproj", net10(""));
    maker.write("Session.cs", r#"namespace Example; public class Session { public string Open() => "hello" + Dispatch(1); private static int Dispatch(int id) => id + 7; }"#);
    maker.dotnet(&["pack", "-p:Version=1.2.3", "-o", "feed"]);
    let user = Checkout::empty();
    user.write(
        "nuget.config",
        format!(
            r#"<configuration><packageSources><clear /><add key="own" value="{}" /></packageSources></configuration>"#,
            maker.path("feed")
        ),
    );
    user.write("App.csproj", net10(""));
    let user = user.with_sdk();
    let request = json!({"packageName": "Example.SDK", "version": "1.2.3", "targetFramework": "net10.0", "typeFilter": "Example.Session", "includeNonPublic": true, "memberFilter": "Dispatch"});
    assert_has(
        &user.serve(&["--read-only"]).error("inspect_package", request.clone()),
        &["package_not_found"],
    );
    assert_has(
        &user.call("inspect_package", request.clone()),
        &["Example.SDK 1.2.3 (temporary restore)", "private static int Dispatch(int id)"],
    );
    assert!(!user.root().join("obj").exists());

    user.write(
        "App.csproj",
        net10(
            r#"<ItemGroup><PackageReference Include="Example.SDK" Version="1.2.3" /></ItemGroup>"#,
        ),
    );
    user.dotnet(&["restore"]);
    let answer = user.serve(&["--tools", "dotsight"]).call_json("inspect_package", request.clone());
    assert_has(
        &answer.to_string(),
        &[
            r#""package":"Example.SDK""#,
            r#""typeCount":1"#,
            r#""matchesArchive":"same""#,
            r#""isStatic":true"#,
            r#""origin":"solution""#,
        ],
    );
    assert_has(
        &user.call("decompile", json!({"symbol": "Session.Open"})),
        &["with IL", r#"ldstr "hello""#, "Dispatch(int)"],
    );
    assert_has(
        &user.call("decompile", json!({"symbol": "System.String.IsNullOrEmpty"})),
        &["System.Private.CoreLib", "get_Length"],
    );
    let mut client = user.serve(&[]);
    assert_has(
        &client.error(
            "inspect_package",
            json!({"packageName": "Example.SDK", "targetFramework": "net48"}),
        ),
        &["framework_not_found", "net10.0"],
    );
    assert_has(
        &client.error("inspect_package", json!({"packageName": "Example.SDK", "version": "9.0.0"})),
        &["package_not_found", "NU1102"],
    );
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_the_code_that_runs_on_this_system_is_shown() {
    let checkout = Checkout::empty().with_sdk();
    let package = ".packages/ports/1.0.0";
    checkout.write("Ports/Ports.csproj", project("").replace("net8.0", "net10.0"));
    let system = if cfg!(windows) { "win" } else { "unix" };
    for (folder, text) in
        [("lib".to_owned(), "a stub"), (format!("runtimes/{system}/lib"), "opened")]
    {
        checkout.write(
            "Ports/Port.cs",
            format!("public class Port {{ public string Open() => \"{text}\"; }}"),
        );
        checkout.dotnet(&["build", "Ports", "--output", &format!("{package}/{folder}/net10.0")]);
    }
    checkout.write(&format!("{package}/runtimes/browser/lib/net10.0/_._"), "");
    let answer = checkout.call_json(
        "decompile",
        json!({"assembly": "Ports", "version": "1.0.0", "symbol": "Port.Open"}),
    );
    assert_has(
        &answer.to_string(),
        &["opened", &format!("runtimes/{system}"), "runtimes/: browser"],
    );
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_a_nested_type_is_found_where_its_outer_type_has_moved() {
    let checkout = Checkout::of("class A;").with_sdk();
    let arguments =
        json!({"assembly": "System.Runtime", "symbol": "System.Environment.SpecialFolder"});
    assert_has(&checkout.call("decompile", arguments), &["SpecialFolder", "MyDocuments"]);
}
