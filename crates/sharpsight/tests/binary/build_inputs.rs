//! What a build adds to a project's own files, and the settings that it is loaded with.

use serde_json::json;

use crate::harness::{Checkout, assert_has, project, reference, solution};

const OUTPUT: &str = "obj/Debug/net8.0";

fn references(checkout: &Checkout, symbol: &str) -> String {
    checkout.call("find_references", json!({"symbol": symbol}))
}

#[test]
fn protobuf_output_is_used_while_it_exists() {
    let checkout = Checkout::of(
        "class Bell { public void Ring() { } void Use() => Door.Client.Open().Bell.Ring(); }",
    );
    checkout.write(
        "App.csproj",
        project(r#"<ItemGroup><Protobuf Include="Protos\front_door.proto" /></ItemGroup>"#),
    );
    checkout.write("Protos/front_door.proto", "service Door { }");
    let mut client = checkout.serve(&[]);
    let mut ring = || client.call("find_references", json!({"symbol": "Bell.Ring"}));
    assert_has(&ring(), &["1 unresolved, incomplete", "generated, not built"]);

    let (messages, services) =
        (format!("{OUTPUT}/Protos/FrontDoor.cs"), format!("{OUTPUT}/Protos/FrontDoorGrpc.cs"));
    checkout.write(&messages, "class Reply { public Bell Bell; }");
    checkout.write(
        &services,
        "class Door { public class Client { public static Reply Open() => null; } }",
    );
    checkout.write(
        &format!("{OUTPUT}/Protos/Removed.cs"),
        "class Old { void Use(Bell bell) => bell.Ring(); }",
    );
    assert_has(&ring(), &["1 reference in 1 file, complete"]);
    let symbol = &checkout.call_json("find_references", json!({"symbol": "Reply"}))["symbol"];
    assert_eq!((&symbol["file"], &symbol["generated"]), (&json!(messages), &json!(true)));

    checkout.write(&messages, "class Reply { }");
    assert_has(&ring(), &["1 unresolved, incomplete"]);
    checkout.remove(&services);
    assert_eq!(ring(), references(&checkout, "Bell.Ring"));
}

#[test]
fn protobuf_metadata_moves_the_output() {
    let cases = [
        (r#"Include="../Wire/a-b.proto""#, format!("{OUTPUT}/AB.cs"), true),
        (r#"Include="../Wire/a-b.proto" ProtoRoot="..""#, format!("{OUTPUT}/Wire/AB.cs"), true),
        (r#"Include="../Wire/a-b.proto" OutputDir="obj/wire""#, "obj/wire/AB.cs".to_owned(), true),
        (r#"Include="../Wire/a-b.proto" CompileOutputs="false""#, format!("{OUTPUT}/AB.cs"), false),
        (
            r#"Include="../Wire/a-b.proto" GrpcServices="None""#,
            format!("{OUTPUT}/A-bGrpc.cs"),
            false,
        ),
    ];
    for (item, output, is_compiled) in cases {
        let checkout = Checkout::empty();
        checkout.write("All.slnx", solution(&["App"]));
        checkout.write(
            "App/App.csproj",
            project(&format!("<ItemGroup><Protobuf {item} /></ItemGroup>")),
        );
        checkout.write("Wire/a-b.proto", "message Reply { }");
        checkout.write(&format!("App/{output}"), "class Reply { }");
        assert_eq!(
            references(&checkout, "T:Reply").contains("0 references"),
            is_compiled,
            "{item}"
        );
    }
}

#[test]
fn emitted_generator_output_is_compiled_but_not_dumped() {
    let emit = "<EmitCompilerGeneratedFiles>true</EmitCompilerGeneratedFiles>";
    let elsewhere = format!(
        "{emit}<CompilerGeneratedFilesOutputPath>../Made</CompilerGeneratedFilesOutputPath>"
    );
    let usual = format!("App/{OUTPUT}/generated");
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
        assert_eq!(
            checkout.call_json("find_references", json!({"symbol": "Form.Save"}))["total"],
            total,
            "{properties}"
        );
        for kind in ["projects", "bindings"] {
            let dump = checkout.run(&["dump", kind, "All.slnx"]).stdout;
            assert!(dump.contains("Form.cs") && !dump.contains(".g.cs"), "{dump}");
        }
    }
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
    for symbol in ["Form.busy", "Form.Save", "Form.OnBusy"] {
        assert_has(
            &references(&checkout, symbol),
            &["1 unresolved, incomplete", "may be used by generated code"],
        );
    }
    assert_has(
        &checkout.call("find_callers", json!({"symbol": "Form.Save"})),
        &["1 unresolved, incomplete"],
    );
    for symbol in ["Form.Whole", "Form.Known", "Plain.closed"] {
        assert_has(&references(&checkout, symbol), &["0 references, complete"]);
    }
}

#[test]
fn an_attribute_of_the_assembly_is_a_caller() {
    let checkout = Checkout::of(
        "[assembly: Mark(Mark.Level)]\nclass Mark(int level) : System.Attribute { public const int Level = 1; }",
    );
    let answer = checkout.call("find_callers", json!({"symbol": "Mark.Level", "depth": 2}));
    assert_has(&answer, &["1 caller in 1 file, complete", "1:22 read  [assembly]"]);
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
    assert_has(&client.call("reload_workspace", json!({})), &["frameworks: net8.0, net9.0"]);
    let nearest = client.call_json("reload_workspace", json!({"targetFramework": "net10.0"}));
    assert_eq!(nearest["frameworks"], json!(["net9.0"]));
    for name in ["banana", "net", "8.0"] {
        let error = client.error("reload_workspace", json!({"targetFramework": name}));
        assert_has(&error, &["invalid_argument", &format!("`{name}` is no target framework")]);
    }
    for (name, is_known) in
        [("release", true), ("Trial", true), ("Staging", true), ("Relase", false)]
    {
        let answer = client.call("reload_workspace", json!({"configuration": name}));
        assert_eq!(answer.contains("unknown_configuration"), !is_known, "{answer}");
    }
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
    assert_has(
        &references(&checkout, "Save_Click"),
        &["3 unresolved, incomplete", "in markup", "Site.Master"],
    );
}

#[test]
fn a_known_attribute_of_an_unbuilt_generator_is_a_sign_of_use() {
    let checkout = Checkout::empty();
    let generator = r#"<ItemGroup><ProjectReference Include="../Gen/Gen.csproj" OutputItemType="Analyzer"
        ReferenceOutputAssembly="false" /></ItemGroup>"#;
    checkout.write("Gen/Gen.csproj", project(""));
    checkout.write("App/App.csproj", project(generator));
    checkout.write(
        "App/Code.cs",
        "class ExportAttribute : System.Attribute { }
        partial class Api { [Export] void Marked() { } [System.Obsolete] void Old() { } }",
    );
    let is_complete = |symbol| {
        checkout.call_json("find_references", json!({"symbol": symbol}))["complete"].clone()
    };
    assert_eq!([is_complete("Api.Marked"), is_complete("Api.Old")], [false, true]);
}
