//! The tools that run the real SDK: build, test and the compiler's diagnostics.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, project};
use crate::snapshot::{case, check};

fn places(answer: &Value, lists: &[&str]) -> Vec<String> {
    let all =
        lists.iter().flat_map(|list| answer[list].as_array().unwrap_or_else(|| panic!("{answer}")));
    let mut found: Vec<_> = all
        .map(|it| format!("{} {}:{}", it["code"], it["file"], it["line"]).replace('"', ""))
        .collect();
    found.sort();
    found
}

#[test]
fn with_no_sdk_they_say_what_to_install_and_auto_is_quick() {
    let checkout = Checkout::fixture("toolchain");
    let mut client = checkout.serve(&[]);
    let mut errors = String::new();
    for (tool, arguments) in [
        ("run_dotnet_build", json!({})),
        ("run_dotnet_test", json!({})),
        ("get_diagnostics", json!({"mode": "compiler"})),
    ] {
        errors += &case(tool, &client.error(tool, arguments));
    }
    check(
        &errors,
        expect![[r#"
            > run_dotnet_build
            sdk_not_found: no .NET SDK is installed, in DOTNET_ROOT, on PATH or in the usual folders
            Install the .NET SDK from https://dot.net/download. Quick diagnostics and all reading tools work without it.
            > run_dotnet_test
            sdk_not_found: no .NET SDK is installed, in DOTNET_ROOT, on PATH or in the usual folders
            Install the .NET SDK from https://dot.net/download. Quick diagnostics and all reading tools work without it.
            > get_diagnostics
            sdk_not_found: no .NET SDK is installed, in DOTNET_ROOT, on PATH or in the usual folders
            Install the .NET SDK from https://dot.net/download. Quick diagnostics and all reading tools work without it.
        "#]],
    );
    assert_eq!(client.call_json("get_diagnostics", json!({"mode": "auto"}))["mode"], "quick");
    check(
        &client.error("run_dotnet_build", json!({"job": "7"})),
        expect![[r#"
            job_not_found: this tool has no job 7: it keeps its last 8, while the server runs
            Leave `job` out to run again."#]],
    );
    let mut client = checkout.serve(&["--read-only"]);
    client.send("tools/call", json!({"name": "run_dotnet_build"}));
    check(
        &client.response()["error"].to_string(),
        expect![[
            r#"{"code":-32602,"message":"unknown_tool: this server has no tool named `run_dotnet_build`. It exists, but --tools or --read-only leaves it out."}"#
        ]],
    );
    check(
        &client.error("get_diagnostics", json!({"mode": "compiler"})),
        expect![[r#"
            read_only: `mode`: "compiler" would write or run the repository's code, and the server is read-only
            Leave it out, or start the server without --read-only."#]],
    );
}

#[test]
fn each_tool_that_can_run_code_or_use_the_network_says_so_under_every_preset() {
    let checkout = Checkout::empty();
    let open_world = |flags: &[&str]| {
        let listed = checkout.serve(flags).request("tools/list", json!({}));
        let mut names = Vec::new();
        for tool in listed["tools"].as_array().unwrap() {
            let (hints, description) =
                (&tool["annotations"], tool["description"].as_str().unwrap());
            let says_so = description.contains("the repository's code")
                || description.contains("May download");
            assert_eq!(
                (hints["openWorldHint"] == true, says_so && hints["readOnlyHint"] == true),
                (says_so, false),
                "{tool}"
            );
            if says_so {
                names.push(tool["name"].as_str().unwrap().to_owned());
            }
        }
        names.join(" ")
    };
    assert_eq!(
        open_world(&[]),
        "get_diagnostics run_dotnet_build run_dotnet_test inspect_package decompile"
    );
    assert_eq!(open_world(&["--tools", "dotsight"]), "get_diagnostics inspect_package");
    assert_eq!(
        open_world(&["--tools", "mcproslyn"]),
        "get_compilation_errors get_document_diagnostics"
    );
    assert_eq!(
        open_world(&["--tools", "roslyn-mcp"]),
        "get_diagnostics_for_file explore_assembly decompile_type get_decompiled_class_skeleton \
         get_decompiled_method_body run_dotnet_build run_dotnet_test run_specific_test run_test_by_filter"
    );
    assert_eq!(
        open_world(&["--tools", "context-manager"]) + &open_world(&["--tools", "complexity"]),
        ""
    );
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_diagnostics_run_a_target_only_when_the_mode_or_a_preset_asks() {
    let (checkout, aside) = (Checkout::empty().with_sdk(), Checkout::empty());
    let marker = aside.root().join("marker");
    let mark = format!(r#"<WriteLinesToFile File="{}" Lines="ran" />"#, marker.display());
    let target = format!(r#"<Target Name="Mark" BeforeTargets="CoreCompile">{mark}</Target>"#);
    checkout.write("App.csproj", project(&target).replace("net8.0", "net10.0"));
    checkout.write("Code.cs", "class A { }");
    checkout.dotnet(&["restore"]);
    let runs_it = |line: &[&str]| {
        assert_eq!(checkout.run(line).code, 0, "{line:?}");
        std::fs::remove_file(&marker).is_ok()
    };
    let auto = r#"{"mode": "auto"}"#;
    assert!(!runs_it(&["call", "get_diagnostics"]));
    assert!(!runs_it(&["call", "get_compilation_errors"]));
    assert!(!runs_it(&["--read-only", "call", "get_diagnostics", auto]));
    assert!(!runs_it(&["--read-only", "--tools", "dotsight", "call", "get_diagnostics"]));
    assert!(runs_it(&["call", "get_diagnostics", auto]));
    assert!(runs_it(&["--tools", "dotsight", "call", "get_diagnostics"]));

    // The restore of a package gets as far as the feeds, of which there are none, whatever SDK the
    // repository names.
    checkout.write("global.json", r#"{"sdk": {"version": "99.0.100", "paths": [".dotnet"]}}"#);
    check(
        &checkout.call("inspect_package", json!({"packageName": "Absent"})),
        expect![[r#"
            package_not_found: Absent is neither in the solution nor in the package cache, and a restore failed: NU1100 <message>
            Give the exact name of a package or assembly, or the path of a .dll."#]],
    );
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_the_compiler_equals_the_build_and_generated_code_is_source() {
    let (checkout, aside) = (Checkout::fixture("toolchain").with_sdk(), Checkout::empty());
    let tally = format!(r#"<WriteLinesToFile File="{}" Lines="run" />"#, aside.path("runs"));
    let target = format!(
        r#"<Project><Target Name="Tally" BeforeTargets="CoreCompile">{tally}</Target></Project>"#
    );
    checkout.write("Lib/Directory.Build.targets", target);
    let mut client = checkout.serve(&[]);
    let patient = json!({"waitSeconds": 110});
    assert_has(&client.error("get_diagnostics", json!({"mode": "compiler"})), &["not_restored"]);
    let warnings = ["CS0168 Lib/Clock.cs:7", "OWN001 Lib/Clock.cs:11"];
    for _ in 0..2 {
        let built = client.call_json("run_dotnet_build", patient.clone());
        assert_eq!(
            (places(&built, &["errors", "warnings"]), &built["status"]),
            (warnings.map(String::from).to_vec(), &json!("succeeded"))
        );
    }
    assert_eq!(
        places(&client.call_json("get_diagnostics", json!({"mode": "compiler"})), &["diagnostics"]),
        warnings
    );

    let generated = "Lib/obj/Debug/net10.0/Gen/StampGenerator/Stamp.g.cs";
    let fresh = client.call("get_source_text", json!({"symbol": "Stamp.Year"}));
    assert!(
        fresh.contains(generated) && fresh.contains("=> 2026") && !fresh.contains("stale"),
        "{fresh}"
    );
    assert_has(
        &client.call("get_source_text", json!({"file": generated})),
        &["static class Stamp"],
    );
    let dll = "Lib/bin/Debug/net10.0/Lib.dll";
    assert_has(
        &client.call("decompile", json!({"symbol": "Clock.Year", "assembly": dll})),
        &["original source", "5     public static int Year()", "Stamp.Year();"],
    );

    let output = std::fs::read(checkout.path("Lib/obj/Debug/net10.0/Lib.dll")).unwrap();
    checkout.write(
        "Lib/Clock.cs",
        checkout.read("Lib/Clock.cs").replace("int Year()", "int Year(int age)"),
    );
    assert_has(
        &client.call("find_references", json!({"symbol": "Stamp.Year"})),
        &["1 reference", "stale"],
    );
    let runs = aside.read("runs");
    let compiled = client.call_json("get_diagnostics", json!({"mode": "auto"}));
    assert_eq!(aside.read("runs"), runs, "an edit to a source needs no MSBuild");
    assert_eq!(output, std::fs::read(checkout.path("Lib/obj/Debug/net10.0/Lib.dll")).unwrap());
    let built = client.call_json("run_dotnet_build", patient.clone());
    assert_eq!(
        (&compiled["mode"], &built["status"], &built["total"]),
        (&json!("compiler"), &json!("failed"), &json!(2))
    );
    assert_eq!(places(&compiled, &["diagnostics"]), places(&built, &["errors", "warnings"]));

    checkout.write(
        "Gen/Gen.csproj",
        checkout.read("Gen/Gen.csproj").replace(
            "<Reference ",
            r#"<PackageReference Include="Absent" Version="1.0.0" /><Reference "#,
        ),
    );
    assert_has(&client.call("run_dotnet_build", patient), &["failed", "error NU11", "Absent"]);
    checkout.write("global.json", r#"{"sdk": {"version": "99.0.100"}}"#);
    assert_has(&client.error("run_dotnet_build", json!({})), &["sdk_mismatch", "99.0.100"]);
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_real_runs_pass_fail_skip_match_nothing_crash_and_hang() {
    let checkout = Checkout::fixture("toolchain").with_sdk();
    let mut client = checkout.serve(&[]);
    let started = client.call_json(
        "run_dotnet_test",
        json!({"filter": "FullyQualifiedName~Cases.", "waitSeconds": 0}),
    );
    assert_eq!(started["status"], "running");
    let mixed = client.call("run_dotnet_test", json!({"job": started["job"], "waitSeconds": 110}));
    assert_has(
        &mixed,
        &[
            "failed, ",
            "2 passed",
            "1 failed, 1 skipped",
            "Example.Cases.Fails  Tests/Cases.cs:9",
            "expected 1, got 2",
        ],
    );
    assert_has(
        &client.call("run_dotnet_test", json!({"job": started["job"], "log": true})),
        &["> dotnet test"],
    );
    let mut run = |mut arguments: Value| {
        (arguments["noBuild"], arguments["waitSeconds"]) = (json!(true), json!(110));
        client.call_json("run_dotnet_test", arguments)
    };
    let reaching = run(json!({"symbol": "Clock.Year"}));
    assert_eq!(
        (&reaching["status"], &reaching["passed"]),
        (&json!("passed"), &json!(3)),
        "{reaching}"
    );
    for (filter, status) in [("Skips", "no_tests"), ("Nothing", "no_tests"), ("Crashes", "aborted")]
    {
        assert_eq!(
            run(json!({"filter": format!("FullyQualifiedName~{filter}")}))["status"],
            status,
            "{filter}"
        );
    }
    let hung = run(json!({"symbol": "Hosts.Hangs", "timeoutSeconds": 8}));
    assert_has(&hung.to_string(), &["timed_out", "during Example.Hosts.Hangs"]);
    let job = client.call_json(
        "run_dotnet_test",
        json!({"symbol": "Hosts.Hangs", "noBuild": true, "waitSeconds": 3}),
    )["job"]
        .clone();
    assert_eq!(
        client.call_json("run_dotnet_test", json!({"job": job, "cancel": true}))["status"],
        "cancelled"
    );
    assert_has(
        &client.error("run_dotnet_test", json!({"filter": "--help"})),
        &["read as an option"],
    );

    let argv = checkout.call_json("get_test_targets", json!({"symbol": "Clock.Year"}))["commands"]
        [0]["argv"]
        .clone();
    let mut argv: Vec<_> =
        argv.as_array().unwrap()[1..].iter().map(|it| it.as_str().unwrap()).collect();
    argv.extend(["--no-build", "--logger", "console;verbosity=normal"]);
    let output = checkout.dotnet(&argv);
    let mut ran: Vec<_> = output
        .lines()
        .filter_map(|line| line.trim().strip_prefix("Passed ")?.split(' ').next())
        .collect();
    ran.sort();
    assert_eq!(
        ran,
        ["Example.Cases.Passes", "Example.Inherited+Nested.Passes", "Example.Inherited.Passes"]
    );
}
