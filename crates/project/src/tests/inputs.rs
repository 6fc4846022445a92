//! Inputs that the SDK works out: names, symbols, references and sources of its own.

use super::*;
use crate::ProjectStatus;

fn with_properties(properties: &str) -> Solution {
    load(&format!("//- App.csproj\n<Net8><PropertyGroup>{properties}</PropertyGroup></Net8>"))
}

#[test]
fn the_assembly_is_named_after_its_file() {
    assert_eq!(
        get(&with_properties("<TargetName>Shop.Tool</TargetName>"), "App").assembly_name,
        "Shop.Tool"
    );
}

#[test]
fn a_self_contained_program_is_built_for_this_machine() {
    let depth = |properties| {
        let folder = get(&with_properties(properties), "App").intermediate_directory.clone();
        folder.strip_prefix(root().join("obj/Debug/net8.0")).unwrap().components().count()
    };
    assert_eq!(depth("<SelfContained>true</SelfContained>"), 0);
    assert_eq!(depth("<SelfContained>true</SelfContained><OutputType>Exe</OutputType>"), 1);
    assert_eq!(depth("<UseCurrentRuntimeIdentifier>true</UseCurrentRuntimeIdentifier>"), 1);
}

#[test]
fn a_platform_has_the_symbols_of_its_earlier_versions() {
    let symbols = |framework: &str, start: &str| {
        let solution = with_properties(&format!("<TargetFramework>{framework}</TargetFramework>"));
        let own =
            solution.compilations[0].defines.iter().filter(|symbol| symbol.starts_with(start));
        own.cloned().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        symbols("net10.0-android22.0", "ANDROID"),
        "ANDROID ANDROID21_0_OR_GREATER ANDROID22_0 ANDROID22_0_OR_GREATER"
    );
    assert_eq!(symbols("net9.0-android", "ANDROID35"), "ANDROID35_0 ANDROID35_0_OR_GREATER");
    assert_eq!(symbols("net9.0-ios", "IOS15_0"), "IOS15_0_OR_GREATER");
    assert_eq!(symbols("net9.0-ios", "IOS26"), "");
}

#[test]
fn razor_components_get_the_validation_attribute_from_net10() {
    let added = |framework: &str, file: &str| {
        let solution = load(&format!(
            "//- App.csproj\n<Project Sdk='Microsoft.NET.Sdk.Razor'>\
             <PropertyGroup><TargetFramework>{framework}</TargetFramework></PropertyGroup></Project>\n//- {file}"
        ));
        (get(&solution, "App").sdk_sources.len(), usings(get(&solution, "App")).to_owned())
    };
    assert_eq!(
        added("net10.0", "Form.razor"),
        (1, "global using Microsoft.Extensions.Validation.Embedded;\n".into())
    );
    assert_eq!(
        [added("net9.0", "Form.razor"), added("net10.0", "View.cshtml")],
        [(0, "".into()), (0, "".into())]
    );
}

#[test]
fn a_reference_with_no_path_is_found_among_the_projects_files() {
    let solution = load(
        "//- App.csproj\n<Net8><ItemGroup><Reference Include='Ink, Version=1.0.0.0;Dye' /><None Remove='old/**' />\
         </ItemGroup></Net8>\n//- libs/Ink.dll\n//- old/Dye.dll",
    );
    assert_eq!(assemblies(get(&solution, "App")), ["libs/Ink.dll", "net8.0 Base"]);
    assert_eq!(get(&solution, "App").missing_references, ["Dye"]);
}

#[test]
fn a_target_gives_aliases_to_resolved_references() {
    let solution = load(&format!(
        r#"//- App/App.csproj
<Net8>
  <ItemGroup><ProjectReference Include="../A/A.csproj;../B/B.csproj" /><PackageReference Include="Ink" Version="1.0.0" /></ItemGroup>
  <Target Name="Hide" AfterTargets="ResolveReferences"><ItemGroup>
    <ReferencePath Condition="'%(FileName)' == 'A'"><Aliases>Former</Aliases></ReferencePath>
    <ReferencePath Condition="'%(ReferencePath.NuGetPackageId)' == 'Ink'" Aliases="global,ink" />
  </ItemGroup></Target>
</Net8>
//- A/A.csproj
<Net8/>
//- B/B.csproj
<Net8/>
{}"#,
        packages::package("Ink", "1.0.0", &[])
    ));
    let app = get(&solution, "App");
    assert_eq!(
        app.project_references.iter().map(|to| to.aliases.join(",")).collect::<Vec<_>>(),
        ["Former", ""]
    );
    assert!(
        matches!(&app.assembly_references[1], AssemblyReference::File { aliases, .. } if aliases == &["global", "ink"])
    );
}

#[test]
fn web_forms_pages_belong_to_a_project_whose_sdk_is_missing() {
    let solution = load(
        "//- Site.csproj\n<Project Sdk='MSBuild.SDK.SystemWeb/4.0.88'>\
         <PropertyGroup><TargetFramework>net48</TargetFramework></PropertyGroup></Project>\n//- Home.aspx\n//- bin/Copy.aspx",
    );
    assert_eq!(markup(get(&solution, "Site")), ["Home.aspx"]);
}

#[test]
fn a_web_site_is_skipped_as_what_it_is() {
    let solution = load(
        r#"//- All.sln
Microsoft Visual Studio Solution File, Format Version 12.00
Project("{E24C65DC-7377-472B-9ABA-BC803B73C61A}") = "Portal", "http://localhost:8080", "{2}"
	ProjectSection(WebsiteProperties) = preProject
		SlnRelativePath = "my.portal\"
	EndProjectSection
EndProject
//- my.portal/App_Code/Use.cs"#,
    );
    let site = &solution.projects[0];
    assert_eq!(
        (&*site.name, site.status, site.is_web_site),
        ("my.portal", ProjectStatus::Skipped, true)
    );
    assert_eq!(codes(&solution), ["web_site"]);
}

#[cfg(unix)]
#[test]
fn a_project_that_is_spelled_in_two_ways_loads_once() {
    let folder = tempfile::tempdir().unwrap();
    write_files(
        folder.path(),
        "//- All.slnx\n<Solution><Project Path='App/App.csproj' /><Project Path='Lib/Lib.csproj' /></Solution>\n\
         //- App/App.csproj\n<Net8><ItemGroup><ProjectReference Include='../Link/Lib.csproj' /></ItemGroup></Net8>\n\
         //- Lib/Lib.csproj\n<Net8/>",
    );
    std::os::unix::fs::symlink("Lib", folder.path().join("Link")).unwrap();
    let solution = with_sdk::load_from_disk(folder.path());
    assert_eq!(
        (solution.projects.len(), references(&solution, "App")),
        (2, vec!["Lib".to_owned()])
    );
}
