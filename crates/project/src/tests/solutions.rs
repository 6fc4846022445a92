//! Solution files, references among projects, and files as people save them.

use super::*;
use crate::{DiagnosticKind, ProjectStatus};

const MAPPED: &str = r#"
//- All.sln

Microsoft Visual Studio Solution File, Format Version 12.00
Project("{2150E333-8FDC-42A3-9474-1A3956D46DE8}") = "src", "src", "{F}"
EndProject
Project("{9A19103F-16F7-4668-BE54-9A1E7A4F7556}") = "App", "src\Café App\App.csproj", "{A}"
EndProject
Global
	GlobalSection(SolutionConfigurationPlatforms) = preSolution
		Ship|x64 = Ship|x64
		Debug|Any CPU = Debug|Any CPU
	EndGlobalSection
	GlobalSection(ProjectConfigurationPlatforms) = postSolution
		{a}.Debug|Any CPU.ActiveCfg = Debug|x86
		{a}.Ship|Any CPU.ActiveCfg = Release|Any CPU
	EndGlobalSection
EndGlobal
//- src/Café App/App.csproj
<Net8>
  <PropertyGroup><DefineConstants>ON_$(Platform);$(Edition)</DefineConstants></PropertyGroup>
  <ItemGroup><Compile Include="$(SolutionDir)Común\Año.cs" /></ItemGroup>
</Net8>
//- Común/Año.cs
"#;

#[test]
fn a_solution_maps_its_configuration_to_each_project() {
    let solution = load(MAPPED);
    assert!(defines(get(&solution, "App"), "ON_x86") && defines(get(&solution, "App"), "DEBUG"));
    let properties = vec![("Edition".into(), "PRO".into())];
    let shipped = load_from(
        overlay(MAPPED),
        "All.sln",
        &LoadOptions { configuration: Some("Ship".into()), properties, ..options() },
    );
    assert!(
        ["ON_AnyCPU", "RELEASE", "PRO"].iter().all(|symbol| defines(get(&shipped, "App"), symbol))
    );
    assert_eq!(shipped.configuration, "Ship");
}

#[test]
fn solution_dir_is_defined_even_for_a_project_loaded_alone() {
    for entry in ["All.sln", "src/Café App/App.csproj"] {
        assert_eq!(
            files(get(&load_from(overlay(MAPPED), entry, &options()), "App")),
            ["Común/Año.cs"]
        );
    }
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (index, form) in forms.iter().enumerate() {
        let saved = files_of(MAPPED)
            .into_iter()
            .map(|(name, text)| (path::join(&root(), &name), form(&text)));
        assert_eq!(load_from(saved.collect(), "All.sln", &options()), load(MAPPED), "form {index}");
    }
}

#[test]
fn a_path_in_a_legacy_encoding_is_named_as_the_cause() {
    let latin = |text: &str| text.chars().map(|latin| latin as u8).collect::<Vec<_>>();
    let saved =
        files_of(MAPPED).into_iter().map(|(name, text)| (path::join(&root(), &name), latin(&text)));
    let solution = load_from(saved.collect(), "All.sln", &options());
    let expected = "src/Caf\u{fffd} App/App.csproj does not exist: the file that names it is not saved as UTF-8";
    assert_eq!(solution.diagnostics[0].message, expected);
}

#[test]
fn utf16_without_a_byte_order_mark_is_named_as_the_cause() {
    let unmarked = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let saved = files_of(MAPPED)
        .into_iter()
        .map(|(name, text)| (path::join(&root(), &name), unmarked(&text)));
    let files = sharpsight_vfs::Vfs::in_memory(saved.collect());
    let error = crate::load(&files, &root().join("All.sln"), &options()).unwrap_err();
    assert!(error.message.ends_with("is UTF-16 without a byte order mark"), "{error}");
}

#[test]
fn a_filter_loads_its_projects_and_what_they_reference() {
    let solution = load(
        r#"
//- filters/Web.slnf
{ "solution": { "path": "..\\All.slnx", /* by hand */ "projects": ["web\\Web.csproj",] } }
//- All.slnx
<Solution>
  <Folder Name="/src/"><Project Path="Web/Web.csproj"><BuildType Solution="Debug|*" Project="Release" /></Project></Folder>
  <Project Path="Core/Core.csproj" /><Project Path="Tool/Tool.csproj" />
</Solution>
//- Web/Web.csproj
<Net8><ItemGroup><ProjectReference Include="..\Core\Core.csproj" /></ItemGroup></Net8>
//- Core/Core.csproj
<Net8/>"#,
    );
    assert_eq!(solution.directory, root());
    assert_eq!(
        solution.projects.iter().map(|project| &project.name).collect::<Vec<_>>(),
        ["Web", "Core"]
    );
    assert!(defines(get(&solution, "Web"), "RELEASE") && defines(get(&solution, "Core"), "DEBUG"));
}

const LAYERS: &str = r#"
//- Top/Top.csproj
<Net8><ItemGroup><ProjectReference Include="../Mid/Mid.csproj" Aliases="global,mid" /></ItemGroup></Net8>
//- Mid/Mid.csproj
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>netstandard2.0</TargetFramework></PropertyGroup>
  <ItemGroup>
    <ProjectReference Include="../Low/Low.csproj" />
    <ProjectReference Include="../Own/Own.csproj" PrivateAssets="all" />
    <ProjectReference Include="../Gen/Gen.csproj" ReferenceOutputAssembly="false" />
  </ItemGroup>
</Project>
//- Low/Directory.Build.props
<Project><PropertyGroup><TargetFrameworks>
  net48;netstandard2.0;
  net8.0;net9.0
</TargetFrameworks></PropertyGroup></Project>
//- Low/Low.csproj
<Project Sdk="Microsoft.NET.Sdk">
  <ItemGroup Condition="'$(TargetFramework)' == 'net8.0'"><FrameworkReference Include="Microsoft.AspNetCore.App" /></ItemGroup>
</Project>
//- Own/Own.csproj
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>netstandard2.0</TargetFramework></PropertyGroup></Project>
//- Gen/Gen.csproj
<Net8/>"#;

#[test]
fn references_flow_to_the_framework_nearest_the_consumer() {
    let solution = load(LAYERS);
    assert_eq!(references(&solution, "Mid"), ["Low(netstandard2.0)", "Own"]);
    assert_eq!(references(&solution, "Top"), ["Low(net8.0)", "Mid"]);
    assert_eq!(get(&solution, "Top").project_references[0].aliases, ["global", "mid"]);
    assert_eq!(assemblies(get(&solution, "Top")), ["net8.0 AspNetCore", "net8.0 Base"]);
    assert_eq!(get(&solution, "Low(net48)").borrowed_framework.as_deref(), Some("netstandard2.0"));
    assert_eq!(codes(&solution), [""; 0]);
    for (index, compilation) in solution.compilations.iter().enumerate() {
        assert!(
            compilation.project_references.iter().all(|reference| reference.compilation.0 < index)
        );
    }
}

#[test]
fn options_turn_transitive_references_off_and_pick_a_framework() {
    let properties = vec![("DisableTransitiveProjectReferences".into(), "true".into())];
    let options = LoadOptions { properties, target_framework: Some("net10.0".into()), ..options() };
    let solution = load_from(overlay(LAYERS), "Top/Top.csproj", &options);
    assert_eq!(references(&solution, "Top"), ["Mid"]);
    assert_eq!(get(&solution, "Low").framework, "net9.0");
}

#[test]
fn usings_and_friends_come_from_items() {
    let solution = load(
        r#"
//- App.csproj
<Net8><ItemGroup>
  <Using Include="System.Math" Static="true" /><Using Include="System.IO.Path" Alias="P" /><Using Include="Shop;Shop" />
  <InternalsVisibleTo Include="$(AssemblyName).Tests" />
  <AssemblyAttribute Include="System.Runtime.CompilerServices.InternalsVisibleToAttribute"><_Parameter1>Mocks, PublicKey=00</_Parameter1></AssemblyAttribute>
</ItemGroup></Net8>"#,
    );
    let app = get(&solution, "App");
    assert_eq!(
        usings(app),
        "global using P = System.IO.Path;\nglobal using Shop;\nglobal using static System.Math;\n"
    );
    assert_eq!(app.internals_visible_to, ["App.Tests", "Mocks"]);
}

#[test]
fn the_wrong_letter_case_takes_the_unique_match_and_warns() {
    let solution = load(
        r#"
//- App/App.csproj
<Net8><ItemGroup>
  <Compile Include="..\Common\A.cs;..\COMMON\deep\*.cs;..\Common\twin.cs" /><Compile Remove="OLD\**" />
  <ProjectReference Include="..\lib\LIB.csproj" />
</ItemGroup></Net8>
//- directory.build.props
<Project><PropertyGroup><AllowUnsafeBlocks>true</AllowUnsafeBlocks></PropertyGroup></Project>
//- Lib/Lib.csproj
<Net8/>
//- App/Old/Gone.cs
//- common/a.cs
//- common/Twin.cs
//- common/TWIN.cs
//- common/Deep/B.cs"#,
    );
    assert_eq!(files(get(&solution, "App")), ["common/Deep/B.cs", "common/a.cs"]);
    assert_eq!(references(&solution, "App"), ["Lib"]);
    assert_eq!(codes(&solution), ["file_not_found", "path_case_differs", "path_case_differs"]);
    assert!(get(&solution, "App").allow_unsafe);
}

#[test]
fn a_folder_name_is_never_taken_for_syntax() {
    let solution = load(
        r#"
//- a;b (1) 100%41 it's $(x)/App.csproj
<Net8><ItemGroup Condition="Exists('$(MSBuildThisFileDirectory)More.txt')"><Compile Include="$(MSBuildProjectDirectory)/*.txt" /></ItemGroup></Net8>
//- a;b (1) 100%41 it's $(x)/More.txt
//- a;b (1) 100%41 it's $(x)/obj/Skipped.cs
//- a;b (1) 100%41 it's $(x)/Main.cs"#,
    );
    assert_eq!(get(&solution, "App").files.len(), 2);
    assert_eq!(codes(&solution), [""; 0]);
}

#[test]
fn other_languages_are_skipped_and_used_through_their_assembly() {
    let fixture = r#"
//- All.slnx
<Solution><Project Path="App/App.csproj" /><Project Path="Db/Db.sqlproj" /><Project Path="Gone/Gone.csproj" /></Solution>
//- App/App.csproj
<Net8><ItemGroup><ProjectReference Include="../Maths/Maths.fsproj" /></ItemGroup></Net8>
//- Maths/Maths.fsproj
<Net8/>
"#;
    let unbuilt = load(fixture);
    let statuses: Vec<_> = unbuilt.projects.iter().map(|project| project.status).collect();
    assert_eq!(
        statuses,
        [
            ProjectStatus::Loaded,
            ProjectStatus::Skipped,
            ProjectStatus::Failed,
            ProjectStatus::Skipped
        ]
    );
    assert_eq!(
        codes(&unbuilt),
        ["project_not_found", "reference_not_built", "not_csharp", "not_csharp"]
    );
    assert_eq!(unbuilt.diagnostics[0].kind, DiagnosticKind::Failure);
    assert_eq!(get(&unbuilt, "App").missing_references, ["Maths/Maths.fsproj"]);
    let built = load(&format!("{fixture}//- Maths/bin/Debug/net8.0/Maths.dll"));
    assert_eq!(assemblies(get(&built, "App")), ["Maths/bin/Debug/net8.0/Maths.dll", "net8.0 Base"]);
}

#[test]
fn the_root_keeps_out_files_and_projects() {
    let fixture = r#"
//- in/App.csproj
<Net8><ItemGroup><Compile Include="../out/*.cs" /><ProjectReference Include="../out/Lib.csproj" /></ItemGroup></Net8>
//- in/Main.cs
//- out/Other.cs
//- out/Lib.csproj
<Net8/>"#;
    let vfs = Vfs::in_memory(overlay(fixture)).with_root(&root().join("in"));
    let solution = crate::load(&vfs, &root().join("in"), &options()).unwrap();
    assert_eq!(files(get(&solution, "App")), ["in/Main.cs"]);
    assert_eq!(codes(&solution), ["outside_root", "outside_root", "reference_not_loaded"]);
    assert_eq!(
        crate::load(&vfs, &root().join("out/Lib.csproj"), &options()).unwrap_err().code,
        "outside_root"
    );
}

/// Whenever a fresh load differs from the last, the last one's record must have reported a change.
#[test]
fn the_record_notices_every_change_that_matters() {
    let project = |extra: &str| format!("<Net8>{extra}</Net8>");
    let props = |symbol: &str| {
        format!(
            "<Project><PropertyGroup><DefineConstants>{symbol}</DefineConstants></PropertyGroup></Project>"
        )
    };
    let edits = [
        ("A/A.csproj", project("")),
        (
            "A/A.csproj",
            project("<ItemGroup><ProjectReference Include='../B/B.csproj' /></ItemGroup>"),
        ),
        (
            "B/B.csproj",
            project("<Import Project='more.props' Condition=\"Exists('more.props')\" />"),
        ),
        ("B/more.props", props("MORE")),
        ("Directory.Build.props", props("ONE")),
        ("Directory.Build.props", props("TWO")),
        ("A/Directory.Build.targets", props("LATE")),
        ("A/One.cs", String::new()),
        ("A/Deep/Er/Two.cs", String::new()),
        ("All.slnx", "<Solution><Project Path='A/A.csproj' /></Solution>".to_owned()),
    ];
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(7));
    let mut vfs = Vfs::disk();
    let mut last = crate::load(&vfs, folder.path(), &LoadOptions::default());
    for step in 0..200 {
        let (name, text) = &edits[random.usize(..edits.len())];
        if random.u8(..3) > 0 || std::fs::remove_file(folder.path().join(name)).is_err() {
            write_files(folder.path(), &format!("//- {name}\n{text}"));
        }
        if !vfs.changes().is_empty() {
            vfs = vfs.fresh();
            last = crate::load(&vfs, folder.path(), &LoadOptions::default());
        }
        assert_eq!(
            last,
            crate::load(&Vfs::disk(), folder.path(), &LoadOptions::default()),
            "step {step}"
        );
    }
}
