//! Loading what the real SDK writes: its templates, and restores from a local feed.

use std::path::Path;

use sharpsight_vfs::Vfs;

use super::*;
use crate::ProjectStatus;

pub fn dotnet(directory: &Path, arguments: &str) -> String {
    let mut command = xtask::sdk::Sdk::get().unwrap().dotnet().unwrap();
    let output = command
        .current_dir(directory)
        .args(arguments.split(' '))
        .env_remove("NUGET_PACKAGES")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "dotnet {arguments}: {text}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    text
}

pub fn load_from_disk(entry: &Path) -> Solution {
    crate::load(&Vfs::disk(), entry, &LoadOptions::default()).unwrap()
}

#[test]
#[ignore = "needs the .NET SDK"]
fn every_template_loads_with_the_sdks_files_and_usings() {
    let folder = tempfile::tempdir().unwrap();
    let listing = dotnet(folder.path(), "new list --language C# --type project --columns type");
    let rows = listing.lines().skip_while(|line| !line.starts_with("---")).skip(1);
    let templates: Vec<_> =
        rows.filter_map(|row| row.split_whitespace().nth_back(1)?.split(',').next()).collect();
    assert!(templates.len() >= 24, "{listing}");
    for template in templates {
        dotnet(
            folder.path(),
            &format!(
                "new {template} --no-restore --no-update-check --name Sample --output {template}"
            ),
        );
        let directory = folder.path().join(template);
        let solution = load_from_disk(&directory);
        let compilation = get(&solution, "Sample");
        assert_eq!(solution.projects[0].status, ProjectStatus::Loaded);
        let is_desktop = template.starts_with("w") && compilation.framework.ends_with("-windows");
        assert_eq!(
            codes(&solution),
            &["reference_not_found"][..usize::from(is_desktop)],
            "{template}"
        );
        assert_eq!(
            compilation.is_test_project,
            template.contains("unit") || template.contains("test"),
            "{template}"
        );
        let real: serde_json::Value =
            serde_json::from_str(&dotnet(&directory, "msbuild -getItem:Compile,Using")).unwrap();
        let real = |name: &str| {
            sorted(
                real["Items"][name]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|item| item["Identity"].as_str().unwrap().to_owned()),
            )
        };
        assert_eq!(
            sorted(compilation.files.iter().map(|file| path::relative(&directory, file))),
            real("Compile"),
            "{template}"
        );
        let names = usings(compilation)
            .lines()
            .map(|line| line.trim_start_matches("global using ").trim_end_matches(';').to_owned());
        let mut expected = real("Using");
        // The Razor SDK adds this one in a target.
        expected.extend(
            compilation
                .sdk_sources
                .first()
                .map(|_| "Microsoft.Extensions.Validation.Embedded".to_owned()),
        );
        expected.sort();
        expected.dedup();
        assert_eq!(sorted(names), expected, "{template}");
    }
}

const FEED: &str = r#"
//- nuget.config
<configuration>
  <config><add key="globalPackagesFolder" value="cache" /></config>
  <packageSources><clear /><add key="local" value="feed" /></packageSources>
</configuration>
//- feed/empty
//- Directory.Build.props
<Project><PropertyGroup><NuGetAudit>false</NuGetAudit><PackageOutputPath>$(MSBuildThisFileDirectory)feed</PackageOutputPath></PropertyGroup></Project>
//- made/Base/Base.csproj
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFrameworks>netstandard2.1;net9.0</TargetFrameworks></PropertyGroup></Project>
//- made/Hidden/Hidden.csproj
<Net8/>
//- made/Left/Left.csproj
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFrameworks>net8.0;net10.0</TargetFrameworks></PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Base" Version="1.0.0" />
    <PackageReference Include="Hidden" Version="1.0.0" PrivateAssets="compile" />
    <FrameworkReference Include="Microsoft.AspNetCore.App" Condition="'$(TargetFramework)' == 'net10.0'" />
    <None Include="Left.props" Pack="true" PackagePath="buildTransitive" />
    <None Include="Helper.cs" Pack="true" PackagePath="contentFiles/cs/any" BuildAction="Compile" />
  </ItemGroup>
</Project>
//- made/Left/Helper.cs
//- made/Left/Left.props
<Project><ItemGroup><Using Include="Left.Things" /></ItemGroup></Project>
//- made/Right/Right.csproj
<Net8><ItemGroup><PackageReference Include="Base" Version="2.0.0" /></ItemGroup></Net8>
//- made/Upper.slnx
<Solution><Project Path="Left/Left.csproj" /><Project Path="Right/Right.csproj" /></Solution>
//- use/Use.slnx
<Solution><Project Path="App/App.csproj" /><Project Path="Lib/Lib.csproj" /><Project Path="Newest/Newest.csproj" /></Solution>
//- use/Lib/Lib.csproj
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFrameworks>net8.0;net10.0</TargetFrameworks></PropertyGroup>
  <ItemGroup><PackageReference Include="left" Version="1.0" /></ItemGroup>
</Project>
//- use/App/App.csproj
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFrameworks>net9.0;net10.0</TargetFrameworks></PropertyGroup>
  <ItemGroup><ProjectReference Include="../Lib/Lib.csproj" /><PackageReference Include="Right" Version="1.0.0" /></ItemGroup>
</Project>
//- use/Newest/Newest.csproj
<Net8><ItemGroup><PackageReference Include="Base" Version="*" /><PackageReference Include="Right" Version="[1.0.0]" ExcludeAssets="compile" /></ItemGroup></Net8>
"#;

#[test]
#[ignore = "needs the .NET SDK"]
fn a_restored_solution_has_the_same_inputs_with_obj_deleted() {
    let folder = tempfile::tempdir().unwrap();
    write_files(folder.path(), FEED);
    for packed in [
        "Base -p:Version=1.0.0",
        "Base -p:Version=2.0.0",
        "Base -p:Version=3.0.0",
        "Hidden",
        "Upper.slnx",
    ] {
        dotnet(folder.path(), &format!("pack made/{packed} --disable-build-servers"));
    }
    dotnet(folder.path(), "restore use --disable-build-servers");
    let mut restored = load_from_disk(&folder.path().join("use"));
    assert!(
        restored.compilations.iter().all(|compilation| compilation.is_restored),
        "{:?}",
        restored.diagnostics
    );
    assert_eq!(
        packages(get(&restored, "Lib(net8.0)")),
        ["Base 1.0.0", "Hidden 1.0.0", "Left 1.0.0"]
    );
    assert_eq!(
        packages(get(&restored, "App(net9.0)")),
        ["Base 2.0.0", "Hidden 1.0.0", "Left 1.0.0", "Right 1.0.0"]
    );
    assert_eq!(packages(get(&restored, "Newest")), ["Base 3.0.0", "Right 1.0.0"]);
    assert_eq!(usings(get(&restored, "App(net9.0)")), "global using Left.Things;\n");
    assert_eq!(get(&restored, "Lib(net8.0)").files.len(), 1);
    assert!(assemblies(get(&restored, "App(net10.0)")).contains(&"net10.0 AspNetCore".to_owned()));

    for project in ["App", "Lib", "Newest"] {
        std::fs::remove_dir_all(folder.path().join("use").join(project).join("obj")).unwrap();
    }
    for compilation in &mut restored.compilations {
        compilation.is_restored = false;
    }
    assert_eq!(load_from_disk(&folder.path().join("use")), restored);
}

#[test]
#[ignore = "needs the .NET SDK"]
fn a_package_replaces_a_framework_assembly_only_when_it_is_newer() {
    let pack =
        |major| xtask::sdk::Sdk::get().unwrap().pack(xtask::sdk::NETCORE_PACK, major).unwrap();
    let superseded_by = |major: u32| {
        let mut files = overlay(
            "//- App.csproj\n<Net8><ItemGroup><PackageReference Include='System.Text.Json' Version='1.0.0' /></ItemGroup></Net8>",
        );
        let assembly =
            std::fs::read(pack(major).join(format!("ref/net{major}.0/System.Text.Json.dll")))
                .unwrap();
        files.write(
            root().join("cache/system.text.json/1.0.0/lib/net8.0/System.Text.Json.dll"),
            assembly,
        );
        let solution = load_from(files, "App.csproj", &options());
        let references = &solution.compilations[0].assembly_references;
        let AssemblyReference::Embedded { superseded, .. } = &references[0] else {
            panic!("{references:?}")
        };
        (superseded.clone(), references.len())
    };
    assert_eq!(superseded_by(8), (vec![], 1));
    assert_eq!(superseded_by(10), (vec!["System.Text.Json".to_owned()], 2));
}

#[test]
#[ignore = "needs the .NET SDK"]
fn packages_that_net_standard_absorbed_are_left_out() {
    let pack = xtask::sdk::Sdk::get().unwrap().pack(xtask::sdk::NETCORE_PACK, 8).unwrap();
    let mut files = overlay(
        "//- Lib.csproj\n<Net8><PropertyGroup><TargetFramework>netstandard2.0</TargetFramework></PropertyGroup>\
         <ItemGroup><PackageReference Include='Parts' Version='1.0.0' /></ItemGroup></Net8>",
    );
    for name in ["System.Collections.dll", "System.Memory.dll"] {
        let assembly = std::fs::read(pack.join("ref/net8.0").join(name)).unwrap();
        files.write(root().join("cache/parts/1.0.0/ref/netstandard1.3").join(name), assembly);
    }
    let solution = load_from(files, "Lib.csproj", &options());
    assert_eq!(
        assemblies(get(&solution, "Lib")),
        ["cache/parts/1.0.0/ref/netstandard1.3/System.Memory.dll", "netstandard2.0 Base"]
    );
}
