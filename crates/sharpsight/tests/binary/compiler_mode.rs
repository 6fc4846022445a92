//! `compiler` mode and builds against the real SDK, and how the SDK is found.

use serde_json::{Value, json};

use crate::harness::{Checkout, Client, project_with_packages, reference, solution};

#[cfg(unix)]
const UNUSED: &str = "class Use { void M() { int unused = 1; } }";

fn project(body: &str) -> String {
    project_with_packages(&[], body)
}

fn rows(answer: &Value, lists: &[&str]) -> Vec<String> {
    let all =
        lists.iter().flat_map(|list| answer[list].as_array().unwrap_or_else(|| panic!("{answer}")));
    let row = |it: &Value| {
        format!("{} {} {}:{}", it["severity"], it["code"], it["file"], it["line"]).replace('"', "")
    };
    all.map(row).collect()
}

/// What `compiler` mode lists, having checked that it left no file behind.
pub fn compiled(checkout: &Checkout, client: &mut Client) -> Vec<String> {
    let files = || xtask::files::walk(checkout.root(), &[]).unwrap();
    let before = files();
    let answer = client.call_json("get_diagnostics", json!({"mode": "compiler"}));
    assert_eq!(files(), before);
    rows(&answer, &["diagnostics"])
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_compiler_mode_runs_the_steps_before_the_compiler_and_none_after() {
    let checkout = Checkout::empty().with_sdk();
    let steps = r##"
        <PropertyGroup>
          <DocumentationFile>docs/App.xml</DocumentationFile><ErrorLog>log.sarif</ErrorLog>
          <EmitCompilerGeneratedFiles>true</EmitCompilerGeneratedFiles>
          <CompilerGeneratedFilesOutputPath>Generated</CompilerGeneratedFilesOutputPath>
        </PropertyGroup>
        <ItemGroup>
          <Compile Remove="$(CompilerGeneratedFilesOutputPath)/**" />
          <EmbeddedResource Update="Texts.resx" StronglyTypedFileName="$(IntermediateOutputPath)Texts.g.cs"
            StronglyTypedLanguage="CSharp" StronglyTypedNamespace="App" StronglyTypedClassName="Texts" />
        </ItemGroup>
        <Target Name="Stamp" BeforeTargets="BeforeBuild" Condition="'$(DesignTimeBuild)' != 'true'">
          <WriteLinesToFile File="$(IntermediateOutputPath)Stamp.g.cs" Lines="#warning old;class Stamp { }" />
          <WriteLinesToFile File="$(OutputPath)stamp.txt" Lines="made" />
          <ItemGroup><Compile Include="$(IntermediateOutputPath)Stamp.g.cs" /></ItemGroup>
        </Target>
        <Target Name="Keep" AfterTargets="CoreCompile">
          <Copy SourceFiles="@(IntermediateAssembly)" DestinationFolder="kept" />
        </Target>"##;
    let texts =
        |name: &str| format!(r#"<root><data name="{name}"><value>text</value></data></root>"#);
    checkout.write("App.csproj", project(steps));
    checkout.write("Texts.resx", texts("Hello"));
    checkout.write("Generated/Old.cs", "not C#");
    checkout.write("My Code/Use.cs", "class Use : Stamp { string M() => App.Texts.Hello; }");
    checkout.dotnet(&["restore"]);
    let mut client = checkout.serve(&[]);
    let stamp = "warning CS1030 obj/Debug/net10.0/Stamp.g.cs:1";
    assert_eq!(compiled(&checkout, &mut client), [stamp]);
    checkout.write("Texts.resx", texts("Goodbye"));
    assert_eq!(compiled(&checkout, &mut client), ["error CS0117 My Code/Use.cs:1", stamp]);
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_compiler_mode_follows_the_solution_and_references_of_every_kind() {
    let checkout = Checkout::empty().with_sdk();
    let mapped = r#"App.csproj"><BuildType Project="Release" /></Project>"#;
    checkout.write("All.slnx", solution(&["App", "Lib"]).replace(r#"App.csproj" />"#, mapped));
    checkout.write("Directory.Build.rsp", "-bl -p:Edition=PRO -warnAsError");
    let only_reference = "<PropertyGroup><TargetName>Shop.Lib</TargetName>\
        <ProduceOnlyReferenceAssembly>true</ProduceOnlyReferenceAssembly></PropertyGroup>";
    checkout.write("Lib/Lib.csproj", project(only_reference));
    checkout.write("Lib/Rate.cs", "#if DEBUG\npublic class Rate { }\n#endif");
    checkout.write("Old/Old.vbproj", project(&reference("Lib")));
    checkout.write("Old/Tax.vb", "Public Class Tax\nInherits Rate\nEnd Class");
    let edition = "<PropertyGroup><DefineConstants>$(DefineConstants);$(Edition)</DefineConstants></PropertyGroup>";
    checkout.write(
        "App/App.csproj",
        project(&(reference("Old").replace("csproj", "vbproj") + edition)),
    );
    checkout.write(
        "App/Use.cs",
        "#if RELEASE && PRO\nclass Use : Old.Tax { void M() { int unused = 1; } }\n#endif",
    );
    checkout.dotnet(&["restore"]);
    let mut client = checkout.serve(&[]);
    assert_eq!(compiled(&checkout, &mut client), ["error CS0219 App/Use.cs:2"]);

    checkout.write("Lib/Rate.cs", "public class Rate : Absent { }");
    let answer = client.call_json("get_diagnostics", json!({"mode": "compiler", "project": "App"}));
    assert_eq!(rows(&answer, &["diagnostics"]), ["error CS0246 Lib/Rate.cs:1"]);
    assert_eq!(
        answer["unchecked"],
        json!(["App was not compiled: it needs Lib, which does not compile"])
    );
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_a_file_is_not_called_sound_while_other_errors_could_hide_its_own() {
    let checkout = Checkout::empty().with_sdk();
    checkout.write("App.csproj", project(""));
    checkout.write("Broken.cs", "class Broken {");
    checkout.write("Use.cs", "class Use { int M() => absent; }");
    checkout.dotnet(&["restore"]);
    let answer =
        checkout.call_json("get_diagnostics", json!({"mode": "compiler", "file": "Use.cs"}));
    let note = "the project has 1 error in other files, first at Broken.cs:1; \
        after an error in syntax or a declaration the compiler checks no bodies";
    assert_eq!(answer["unchecked"], json!([note]));
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_an_error_of_an_import_is_one_message_that_names_its_projects() {
    let checkout = Checkout::empty().with_sdk();
    checkout.write("All.slnx", solution(&["A", "B"]));
    checkout.write("A/A.csproj", project(""));
    checkout.write("B/B.csproj", project(""));
    let stop = r#"<Target Name="Stop" BeforeTargets="CoreCompile"><Error Code="Own" Text="the $(SolutionName) cause%0Aa remedy" /></Target>"#;
    checkout.write("Directory.Build.targets", format!("<Project>{stop}</Project>"));
    let messages = |tool, arguments, list: &str| -> Vec<Value> {
        checkout.call_json(tool, arguments)[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["message"].clone())
            .collect()
    };
    let both = ["the All cause | a remedy (building A/A.csproj, B/B.csproj)"];
    assert_eq!(messages("run_dotnet_build", json!({}), "errors"), both);
    assert_eq!(messages("get_diagnostics", json!({"mode": "compiler"}), "diagnostics"), both);
    assert_eq!(
        messages("run_dotnet_build", json!({"project": "B"}), "errors"),
        ["the All cause | a remedy (building B/B.csproj)"]
    );
}

#[cfg(unix)]
#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_a_linked_checkout_keeps_its_names_and_its_editorconfig() {
    let checkout = Checkout::empty().with_sdk();
    checkout.write("real [1]/App.csproj", project(""));
    checkout.write("real [1]/Use.cs", UNUSED);
    checkout.write("real [1]/.editorconfig", "[*.cs]\ndotnet_diagnostic.CS0219.severity = error");
    std::os::unix::fs::symlink(checkout.path("real [1]"), checkout.path("link")).unwrap();
    let mut client = checkout.serve(&["--solution", &checkout.path("link")]);
    let built = client.awaited("run_dotnet_build", json!({}));
    assert_eq!(rows(&built, &["errors", "warnings"]), ["error CS0219 Use.cs:1"]);
    assert_eq!(compiled(&checkout, &mut client), ["error CS0219 Use.cs:1"]);
}

#[cfg(unix)]
#[test]
fn a_script_on_the_path_is_the_sdk_and_the_doctor_runs_it_away_from_the_repository() {
    use std::os::unix::fs::PermissionsExt;

    use expect_test::expect;

    use crate::snapshot::check;

    let (checkout, machine) = (Checkout::of(UNUSED), Checkout::empty());
    let script = r#"#!/bin/sh
        [ "$1" = --version ] || { echo "$*" > "$HOME/arguments"; echo "  lint: error: none"; exit; }
        read -r pin < global.json; echo "$pin" > "$HOME/pin"; echo 6.0.428"#;
    machine.write("shims/dotnet", script);
    std::fs::set_permissions(machine.path("shims/dotnet"), std::fs::Permissions::from_mode(0o755))
        .unwrap();
    let run = |arguments: &[&str]| {
        let mut command = checkout.command(arguments);
        command.env_remove("DOTNET_ROOT").env("SHARPSIGHT_NO_SDK", "0");
        let output = command
            .env("PATH", machine.path("shims"))
            .env("HOME", machine.root())
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let sdk_line =
        || run(&["doctor"]).lines().find(|line| line.contains(".NET SDK")).unwrap().to_owned();
    checkout
        .write("global.json", r#"{"sdk": {"version": "6.0.400", "paths": [".dotnet", "$host$"]}}"#);
    assert_eq!(sdk_line(), "ok       .NET SDK 6.0.428");
    assert_eq!(machine.read("pin"), "{\"sdk\":{\"version\":\"6.0.400\"}}\n");

    machine.remove("pin");
    checkout.write(".dotnet/sdk/6.0.401/dotnet.dll", "");
    assert_eq!(sdk_line(), "ok       .NET SDK 6.0.401, from the paths in global.json");
    assert!(!machine.root().join("pin").exists());

    check(
        &run(&["call", "run_dotnet_build", "--property", "Names=A%3BB"]),
        expect![[r#"
            succeeded, <duration>, Debug, SDK <version>
            0 errors
        "#]],
    );
    let expected = format!(
        "build {} -verbosity:minimal -consoleLoggerParameters:NoSummary;ForceNoAlign;DisableConsoleColor \
         -p:Names=A%3BB --no-incremental\n",
        checkout.root().canonicalize().unwrap().join("App.csproj").display()
    );
    assert_eq!(machine.read("arguments"), expected);
}
