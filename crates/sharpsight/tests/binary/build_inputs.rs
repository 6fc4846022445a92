//! What a build adds to a project's own files, and the settings that it is loaded with.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, reference, references, solution};
use crate::snapshot::{cases, check};

const OUTPUT: &str = "obj/Debug/net8.0";

#[test]
fn emitted_generator_output_is_compiled_but_not_dumped() {
    let emit = "<EmitCompilerGeneratedFiles>true</EmitCompilerGeneratedFiles>";
    let elsewhere = format!(
        "{emit}<CompilerGeneratedFilesOutputPath>../Made</CompilerGeneratedFilesOutputPath>"
    );
    let usual = format!("App/{OUTPUT}/generated");
    let mut dumps = Vec::new();
    for (properties, folder, total) in
        [("", &*usual, 0), (emit, &*usual, 1), (&*elsewhere, "Made", 1)]
    {
        let checkout = Checkout::empty();
        checkout.write("All.slnx", solution(&["App"]));
        checkout.write(
            "App/App.csproj",
            project(&format!("<PropertyGroup>{properties}</PropertyGroup>")),
        );
        checkout.write("App/Form.cs", "partial class Form { public void Save() { } }");
        checkout.write(
            &format!("{folder}/Kit/Kit.Commands/Form.g.cs"),
            "partial class Form { void Run() => Save(); }",
        );
        checkout.write(
            &format!("{folder}/Razor/Microsoft.NET.Sdk.Razor.SourceGenerators.RazorSourceGenerator/Page.g.cs"),
            "class Page { void Run(Form form) => form.Save(); }",
        );
        // With no record of the sources that they were made from, emitted files are stale.
        let stale = checkout.call_json("find_references", json!({"symbol": "Form.Save"}));
        assert_eq!(stale["total"], 0, "{properties}");
        if !properties.is_empty() {
            crate::build_records::record_as_generated(&checkout, folder);
        }
        assert_eq!(
            checkout.call_json("find_references", json!({"symbol": "Form.Save"}))["total"],
            total,
            "{properties}"
        );
        dumps.push(cases(["projects", "bindings"], |kind| {
            checkout.run(&["dump", kind, "All.slnx"]).stdout
        }));
    }
    assert!(dumps.iter().all(|dump| *dump == dumps[0]), "{dumps:#?}");
    check(
        &dumps[0],
        expect![[r#"
            > projects
            {"project":"App/App.csproj","framework":"-","assembly":"App","languageVersion":"12.0","nullable":"disable","defines":["DEBUG","NET","NET5_0_OR_GREATER","NET6_0_OR_GREATER","NET7_0_OR_GREATER","NET8_0","NET8_0_OR_GREATER","NETCOREAPP","NETCOREAPP1_0_OR_GREATER","NETCOREAPP1_1_OR_GREATER","NETCOREAPP2_0_OR_GREATER","NETCOREAPP2_1_OR_GREATER","NETCOREAPP2_2_OR_GREATER","NETCOREAPP3_0_OR_GREATER","NETCOREAPP3_1_OR_GREATER","TRACE"],"files":["App/Form.cs"],"projectReferences":[],"assemblies":["embedded:net8.0:Base"]}
            > bindings
            App/App.csproj	-	App/Form.cs	1	15	declares	T:Form
            App/App.csproj	-	App/Form.cs	1	34	declares	M:Form.Save
        "#]],
    );
}

#[test]
fn a_member_that_a_generator_may_use_is_never_called_unused() {
    let checkout = Checkout::of(
        "partial class Form {
            [Observed] bool first, busy;
            [Kit.Command] void Save() { }
            partial void OnBusy() { }
            partial void Whole();
            partial void Whole() { }
            [System.Obsolete(Absent)] void Known() { }
        }
        class Plain { [Observed] bool closed; }",
    );
    let in_doubt = ["Form.busy", "Form.Save", "Form.OnBusy"];
    check(
        &cases(in_doubt, |symbol| references(&checkout, symbol)),
        expect![[r#"
            > Form.busy
            Form.busy  Code.cs:2:36
            0 references, 1 unresolved, incomplete
            unresolved, may be used by generated code (the generator of an undeclared attribute): keep it, unless a build passes without it
              Code.cs
                2:36  Form.busy  [Observed] bool first, busy;
            > Form.Save
            Form.Save()  Code.cs:3:32
            0 references, 1 unresolved, incomplete
            unresolved, may be used by generated code (the generator of an undeclared attribute): keep it, unless a build passes without it
              Code.cs
                3:32  Form.Save  [Kit.Command] void Save() { }
            > Form.OnBusy
            Form.OnBusy()  Code.cs:4:26
            0 references, 1 unresolved, incomplete
            unresolved, may be used by generated code: run get_diagnostics with mode compiler, or build, and ask again
              Code.cs
                4:26  Form.OnBusy  partial void OnBusy() { }
        "#]],
    );
    check(
        &checkout.call("find_callers", json!({"symbol": "Form.Save"})),
        expect![[r#"
            Form.Save()  Code.cs:3:32
            0 callers, 1 unresolved, incomplete
            unresolved, may be used by generated code (the generator of an undeclared attribute): keep it, unless a build passes without it
              Code.cs
                3:32  Form.Save  [Kit.Command] void Save() { }"#]],
    );
    let unused = ["Form.Whole", "Form.Known", "Plain.closed"];
    check(
        &cases(unused, |symbol| references(&checkout, symbol)),
        expect![[r#"
            > Form.Whole
            Form.Whole()  Code.cs:5:26
            0 references, complete
            > Form.Known
            Form.Known()  Code.cs:7:44
            0 references, complete
            > Plain.closed
            Plain.closed  Code.cs:9:39
            0 references, complete
        "#]],
    );
}

#[test]
fn an_attribute_of_the_assembly_is_a_caller() {
    let checkout = Checkout::of(
        "[assembly: Mark(Mark.Level)]\nclass Mark(int level) : System.Attribute { public const int Level = 1; }",
    );
    let answer = checkout.call("find_callers", json!({"symbol": "Mark.Level", "depth": 2}));
    check(
        &answer,
        expect![[r#"
            Mark.Level  Code.cs:2:61
            1 caller in 1 file, complete
            Code.cs
              1:22 read  [assembly]  [assembly: Mark(Mark.Level)]"#]],
    );
}

#[test]
fn a_linked_file_passes_the_filters_of_each_of_its_projects() {
    let checkout = Checkout::empty();
    let linking = reference("Lib") + r#"<ItemGroup><Compile Include="../Both.cs" /></ItemGroup>"#;
    let is_test = "<PropertyGroup><IsTestProject>true</IsTestProject></PropertyGroup>";
    checkout.write("All.slnx", solution(&["Lib", "Checks", "Web"]));
    checkout.write("Lib/Lib.csproj", project(""));
    checkout.write("Lib/Bell.cs", "public class Bell { public void Ring() { } }");
    checkout.write("Checks/Checks.csproj", project(&format!("{linking}{is_test}")));
    checkout.write("Web/Web.csproj", project(&linking));
    checkout.write("Both.cs", "class Both { void Use(Bell bell) => bell.Ring(); }");
    let cases = [
        ("Checks", true, 1),
        ("Web", true, 1),
        ("Lib", true, 0),
        ("*", false, 1),
        ("Checks", false, 0),
    ];
    for (filter, tests, total) in cases {
        let question =
            json!({"symbol": "Bell.Ring", "projectFilter": filter, "includeTests": tests});
        assert_eq!(
            checkout.call_json("find_references", question)["total"],
            total,
            "{filter} {tests}"
        );
    }
}

#[test]
fn reloading_names_the_frameworks_and_questions_its_arguments() {
    let checkout = Checkout::of("class Bell { }");
    checkout.write(
        "App.csproj",
        r#"<Project Sdk="Microsoft.NET.Sdk">
            <PropertyGroup><TargetFrameworks>net8.0;net9.0</TargetFrameworks><Configurations>Trial</Configurations></PropertyGroup>
            <PropertyGroup Condition="'$(Configuration)|$(Platform)' == 'Staging|AnyCPU'" />
        </Project>"#,
    );
    let mut client = checkout.serve(&[]);
    check(
        &client.call("reload_workspace", json!({})),
        expect![[r#"
            <checkout>  Debug, 1 C# file in 1 project
            0 load diagnostics
            frameworks: net8.0, net9.0"#]],
    );
    let nearest = client.call_json("reload_workspace", json!({"targetFramework": "net10.0"}));
    assert_eq!(nearest["frameworks"], json!(["net9.0"]));
    let refusals = cases(["banana", "net", "8.0"], |name| {
        client.error("reload_workspace", json!({"targetFramework": name}))
    });
    check(
        &refusals,
        expect![[r#"
            > banana
            invalid_argument: `banana` is no target framework
            Give one name such as net8.0, netstandard2.0 or net472, or leave `targetFramework` out to load all.
            > net
            invalid_argument: `net` is no target framework
            Give one name such as net8.0, netstandard2.0 or net472, or leave `targetFramework` out to load all.
            > 8.0
            invalid_argument: `8.0` is no target framework
            Give one name such as net8.0, netstandard2.0 or net472, or leave `targetFramework` out to load all.
        "#]],
    );
    // Only the last is unknown to the project.
    let configurations = cases(["release", "Trial", "Staging", "Relase"], |name| {
        client.call("reload_workspace", json!({"configuration": name}))
    });
    check(
        &configurations,
        expect![[r#"
            > release
            <checkout>  release, 1 C# file in 1 project
            0 load diagnostics
            frameworks: net8.0, net9.0
            > Trial
            <checkout>  Trial, 1 C# file in 1 project
            0 load diagnostics
            frameworks: net8.0, net9.0
            > Staging
            <checkout>  Staging, 1 C# file in 1 project
            0 load diagnostics
            frameworks: net8.0, net9.0
            > Relase
            <checkout>  Relase, 1 C# file in 1 project
            1 load diagnostic
            frameworks: net8.0, net9.0
            load diagnostics
              warning unknown_configuration: neither the solution nor a project declares the configuration Relase
        "#]],
    );
}

#[test]
fn web_forms_are_matched_by_name() {
    let checkout = Checkout::of("public partial class Edit { protected void Save_Click() { } }");
    checkout.write(
        "App.csproj",
        r#"<Project><PropertyGroup><TargetFrameworkVersion>v4.8</TargetFrameworkVersion></PropertyGroup>
            <ItemGroup><Compile Include="Code.cs" /><Content Include="Edit.aspx;Bar.ascx;Site.Master" /></ItemGroup>
            <Import Project="$(MSBuildToolsPath)\Microsoft.CSharp.targets" /></Project>"#,
    );
    for file in ["Edit.aspx", "Bar.ascx", "Site.Master"] {
        checkout.write(file, r#"<asp:Button runat="server" OnClick="Save_Click" />"#);
    }
    check(
        &references(&checkout, "Save_Click"),
        expect![[r#"
            Edit.Save_Click()  Code.cs:1:44
            0 references, 3 unresolved, incomplete
            unresolved, in markup, matched by name only: read the site
              Bar.ascx
                1:37  <asp:Button runat="server" OnClick="Save_Click" />
              Edit.aspx
                1:37  <asp:Button runat="server" OnClick="Save_Click" />
              Site.Master
                1:37  <asp:Button runat="server" OnClick="Save_Click" />"#]],
    );
}
