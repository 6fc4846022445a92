//! `inspect_package` and `decompile`.

use expect_test::{expect, expect_file};
use serde_json::json;

use crate::harness::{Checkout, project};
use crate::snapshot::{check, check_file};

#[test]
fn the_framework_is_listed_with_no_sdk_and_only_by_its_exact_name() {
    let checkout = Checkout::of("class Own { }");
    let mut client = checkout.serve(&[]);
    let listed = client.call(
        "inspect_package",
        json!({"packageName": "System.Collections", "typeFilter": "Generic.Stack", "memberFilter": "TryPop"}),
    );
    check(
        &listed,
        expect![[r#"
            System.Collections 8.0.0.0 (framework)
            1 type
            class System.Collections.Generic.Stack<T> : IEnumerable<T>, IEnumerable, IReadOnlyCollection<T>, ICollection
              bool TryPop(out T result)"#]],
    );
    check(
        &client.error("inspect_package", json!({"packageName": "System.Collect"})),
        expect![[r#"
            package_not_found: System.Collect is neither in the solution nor in the package cache
            Install the .NET SDK from https://dot.net/download. Quick diagnostics and all reading tools work without it."#]],
    );
    check(
        &client.error("inspect_package", json!({"packageName": "../x"})),
        expect![[r#"
            invalid_argument: `../x` is no package's name or version
            Give an exact name and version."#]],
    );
    checkout.write("bad.dll", "text");
    check(
        &client.error("inspect_package", json!({"packageName": "bad.dll"})),
        expect![[r#"
            assembly_unreadable: bad.dll: not an assembly: the file has no PE header
            Name a .NET assembly."#]],
    );
    check(
        &client.call("decompile", json!({"symbol": "System.String.Trim(char)"})),
        expect![[r#"
            System.Runtime 8.0.0.0: declarations alone: only a reference assembly was found
            2 lines
            public sealed class System.String : IEnumerable<char>, IEnumerable, ICloneable, IComparable, IComparable<string?>, IConvertible, IEquatable<string?>, IParsable<string>, ISpanParsable<string>
              public string Trim(char trimChar)"#]],
    );
    check(
        &client.error("decompile", json!({"symbol": "Own"})),
        expect![[r#"
            wrong_symbol_kind: Own is not compiled code
            Read it with get_source_text."#]],
    );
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
    check(
        &user.serve(&["--read-only"]).error("inspect_package", request.clone()),
        expect![[r#"
            package_not_found: Example.SDK is neither in the solution nor in the package cache
            Give an exact name or the path of a .dll. Nothing is restored without a solution, or under --read-only."#]],
    );
    check(
        &user.call("inspect_package", request.clone()),
        expect![[r#"
            Example.SDK 1.2.3 (temporary restore)  net10.0 of net10.0
            1 type
            class Example.Session
              private static int Dispatch(int id)"#]],
    );
    assert!(!user.root().join("obj").exists());

    user.write(
        "App.csproj",
        net10(
            r#"<ItemGroup><PackageReference Include="Example.SDK" Version="1.2.3" /></ItemGroup>"#,
        ),
    );
    user.dotnet(&["restore"]);
    let mut answer =
        user.serve(&["--tools", "dotsight"]).call_json("inspect_package", request.clone());
    // This follows from the bytes that this SDK's compiler made.
    answer["assemblies"][0]["sha256"] = json!("<hash>");
    check_file(&format!("{answer:#}"), expect_file!["snapshots/packages/restored_package.json"]);
    check(
        &user.call("decompile", json!({"symbol": "Session.Open"})),
        expect![[r#"
            Example.SDK 1.2.3.0: declarations with IL
            11 lines
            for C#, run `dotnet tool install --global ilspycmd` (version 11 or later)
            public class Example.Session
              public string Open()
                .locals (int)
                0000 ldstr "hello"
                0005 ldc.i4.1
                0006 call Session::Dispatch(int)
                000b stloc.0
                000c ldloca.s 0
                000e call int::ToString()
                0013 call string::Concat(string, string)
                0018 ret"#]],
    );
    check(
        &user.call("decompile", json!({"symbol": "System.String.IsNullOrEmpty"})),
        expect![[r#"
            System.Private.CoreLib 10.0.0.0: declarations with IL
            11 lines
            for C#, run `dotnet tool install --global ilspycmd` (version 11 or later)
            public sealed class System.String : IComparable, IEnumerable, IConvertible, IEnumerable<char>, IComparable<string?>, IEquatable<string?>, ICloneable, ISpanParsable<string>, IParsable<string>
              public static bool IsNullOrEmpty(string? value)
                0000 ldarg.0
                0001 brfalse.s 000d
                0003 ldarg.0
                0004 callvirt string::get_Length()
                0009 ldc.i4.0
                000a ceq
                000c ret
                000d ldc.i4.1
                000e ret"#]],
    );
    let mut client = user.serve(&[]);
    let error = client.error(
        "inspect_package",
        json!({"packageName": "Example.SDK", "targetFramework": "net48"}),
    );
    check(
        &error,
        expect![[r#"
            framework_not_found: Example.SDK has no assemblies for net48
            Give one of these as `targetFramework`.
              net10.0"#]],
    );
    let error =
        client.error("inspect_package", json!({"packageName": "Example.SDK", "version": "9.0.0"}));
    check(
        &error,
        expect![[r#"
            package_not_found: Example.SDK is neither in the solution nor in the package cache, and a restore failed: NU1102 <message>
            Give the exact name of a package or assembly, or the path of a .dll."#]],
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
    let arguments = json!({"assembly": "Ports", "version": "1.0.0", "symbol": "Port.Open"});
    let answer = checkout.call_json("decompile", arguments);
    let notes = json!([
        "for C#, run `dotnet tool install --global ilspycmd` (version 11 or later)",
        format!("this is the code in runtimes/{system}, which runs here"),
        "other systems run other code, from runtimes/: browser",
    ]);
    let lines = [
        "public class Port",
        "  public string Open()",
        "    0000 ldstr \"opened\"",
        "    0005 ret",
    ];
    assert_eq!((&answer["notes"], &answer["lines"]), (&notes, &json!(lines)));
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_a_nested_type_is_found_where_its_outer_type_has_moved() {
    let checkout = Checkout::of("class A;").with_sdk();
    let arguments =
        json!({"assembly": "System.Runtime", "symbol": "System.Environment.SpecialFolder"});
    let answer = checkout.call("decompile", arguments);
    // The runtime's many other members are left out.
    let lines = answer.lines().filter(|line| !line.contains(" = ") || line.contains("MyDocuments"));
    check(
        &lines.collect::<Vec<_>>().join("\n"),
        expect![[r#"
            System.Private.CoreLib 10.0.0.0: declarations with IL
            97 lines
            for C#, run `dotnet tool install --global ilspycmd` (version 11 or later)
            public enum System.Environment.SpecialFolder
              public const Environment.SpecialFolder MyDocuments = 5
            // Its code:
            public enum System.Environment.SpecialFolder
              public const Environment.SpecialFolder MyDocuments = 5"#]],
    );
}
