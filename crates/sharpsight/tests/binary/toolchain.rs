//! The tools that run the real SDK: build, test and the compiler's diagnostics.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, PATIENCE_WITH_SDK, field_of_each, project};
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
        "get_diagnostics fix_code run_dotnet_build run_dotnet_test inspect_package decompile"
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
    check(
        &client.error("get_diagnostics", json!({"mode": "compiler"})),
        expect![[r#"
            not_restored: Gen is not restored
            Call run_dotnet_build, which restores and lists the errors if that fails, or use mode quick."#]],
    );
    let warnings = ["CS0168 Lib/Clock.cs:7", "OWN001 Lib/Clock.cs:11"];
    for _ in 0..2 {
        let built = client.awaited("run_dotnet_build", json!({}));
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
    check(
        &fresh,
        expect![[r#"
            1 line, complete
            Lib/obj/Debug/net10.0/Gen/StampGenerator/Stamp.g.cs lines 1-1 of 1  Stamp.Year()  checksum 0d4a39029b745515
              1:static class Stamp { public static int Year() => 2026; }"#]],
    );
    check(
        &client.call("get_source_text", json!({"file": generated})),
        expect![[r#"
            1 line, complete
            Lib/obj/Debug/net10.0/Gen/StampGenerator/Stamp.g.cs lines 1-1 of 1  checksum 0d4a39029b745515
              1:static class Stamp { public static int Year() => 2026; }"#]],
    );
    let dll = "Lib/bin/Debug/net10.0/Lib.dll";
    check(
        &client.call("decompile", json!({"symbol": "Clock.Year", "assembly": dll})),
        expect![[r#"
            Lib 1.0.0.0: original source, from its PDB
            6 lines
            // Clock.cs
            5     public static int Year()
            6     {
            7         int unused;
            8         return Stamp.Year();
            9     }"#]],
    );

    let output = std::fs::read(checkout.path("Lib/obj/Debug/net10.0/Lib.dll")).unwrap();
    checkout.write(
        "Lib/Clock.cs",
        checkout.read("Lib/Clock.cs").replace("int Year()", "int Year(int age)"),
    );
    check(
        &client.call("find_references", json!({"symbol": "Stamp.Year"})),
        expect![[r#"
            Stamp.Year()  Lib/obj/Debug/net10.0/Gen/StampGenerator/Stamp.g.cs:1:40
            1 reference in 1 file, 1 unresolved, incomplete
            Lib/Clock.cs
              8:22 call  Clock.Year  return Stamp.Year();
            unresolved, may be used by generated code (Gen): run get_diagnostics with mode compiler, or build, and ask again
              Lib/obj/Debug/net10.0/Gen/StampGenerator/Stamp.g.cs
                1:40  Stamp.Year  static class Stamp { public static int Year() => 2026; }"#]],
    );
    let runs = aside.read("runs");
    // On a busy machine `quick` answers, and says that the compiler goes on.
    let compiled = loop {
        let answer = client.call_json("get_diagnostics", json!({"mode": "auto"}));
        if !answer.to_string().contains("the compiler is still running") {
            break answer;
        }
    };
    assert_eq!(aside.read("runs"), runs, "an edit to a source needs no MSBuild");
    assert_eq!(output, std::fs::read(checkout.path("Lib/obj/Debug/net10.0/Lib.dll")).unwrap());
    let built = client.awaited("run_dotnet_build", json!({}));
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
    let unrestored = client.awaited("run_dotnet_build", json!({}));
    assert_eq!(unrestored["status"], "failed");
    check(&field_of_each(&unrestored["errors"], "code").join(" "), expect!["NU1100"]);
    // The message is NuGet's.
    let message = unrestored["errors"][0]["message"].as_str().unwrap();
    assert!(message.contains("Absent"), "{message}");

    checkout.write("global.json", r#"{"sdk": {"version": "99.0.100"}}"#);
    let mismatch = client.awaited("run_dotnet_build", json!({}));
    assert_eq!(mismatch["code"], "sdk_mismatch");
    // The message quotes `dotnet`, which lists the SDKs of the machine.
    assert!(mismatch["message"].as_str().unwrap().contains("99.0.100"), "{mismatch}");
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
    let job = json!({"job": started["job"]});
    client.awaited("run_dotnet_test", job.clone());
    check(
        &client.call("run_dotnet_test", job),
        expect![[r#"
            failed, <duration>, Debug, SDK <version>, job <id>
            2 passed
            1 failed, 1 skipped
            Tests
              Example.Cases.Fails  Tests/Cases.cs:9
                expected 1, got 2
            skipped
              Tests
                Example.Cases.Skips
                  not yet"#]],
    );
    let log = client.call("run_dotnet_test", json!({"job": started["job"], "log": true}));
    // The rest of the log is the SDK's.
    let commands = log.lines().filter_map(|line| line.strip_prefix("> dotnet ")?.split(' ').next());
    check(&commands.collect::<Vec<_>>().join(" "), expect!["--version build build test"]);

    let mut run = |mut arguments: Value| {
        arguments["noBuild"] = json!(true);
        client.awaited("run_dotnet_test", arguments)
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
    // A busy machine may use up the limit before the test has begun to hang.
    let marker = checkout.root().join("Tests/bin/Debug/net10.0/hanging");
    let mut limit = 8;
    let hung = loop {
        let answer = run(json!({"symbol": "Hosts.Hangs", "timeoutSeconds": limit}));
        assert_eq!(answer["status"], "timed_out");
        if marker.exists() {
            break answer;
        }
        limit *= 2;
        assert!(limit <= PATIENCE_WITH_SDK.as_secs(), "the test never began: {answer}");
    };
    let report = client.call("run_dotnet_test", json!({"job": hung["job"]}));
    check(
        report.lines().find(|line| line.contains(" during ")).expect(&report),
        expect!["the run of Tests was ended during Example.Hosts.Hangs, and reported no test"],
    );

    let hanging = json!({"symbol": "Hosts.Hangs", "noBuild": true, "waitSeconds": 3});
    let started = client.call_json("run_dotnet_test", hanging);
    let cancel = json!({"job": started["job"], "cancel": true});
    assert_eq!(client.awaited("run_dotnet_test", cancel)["status"], "cancelled");
    check(
        &client.error("run_dotnet_test", json!({"filter": "--help"})),
        expect![[r#"
            invalid_argument: a `filter` that starts with - or @ would be read as an option
            Write it as `FullyQualifiedName~Name`."#]],
    );

    let targets = checkout.call_json("get_test_targets", json!({"symbol": "Clock.Year"}));
    let command = targets["commands"][0]["argv"].as_array().unwrap();
    let mut argv: Vec<_> = command[1..].iter().map(|word| word.as_str().unwrap()).collect();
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
