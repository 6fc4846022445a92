//! Packages from the cache alone, and from a restore's assets file.

use super::*;

/// A cached package with one assembly for .NET Standard, and dependencies as `Name@range`.
pub fn package(name: &str, version: &str, dependencies: &[&str]) -> String {
    let folder = format!("cache/{}/{version}", name.to_lowercase());
    let dependencies = dependencies.iter().filter_map(|each| each.split_once('@'));
    let dependencies: String = dependencies
        .map(|(id, range)| format!("<dependency id='{id}' version='{range}' />"))
        .collect();
    format!(
        "//- {folder}/lib/netstandard2.0/{name}.dll\n//- {folder}/{}.nuspec\n\
         <package><metadata><id>{name}</id><dependencies>{dependencies}</dependencies></metadata></package>\n",
        name.to_lowercase()
    )
}

fn cache() -> String {
    let versions = [
        package("Ink", "1.0.0", &["Dye@1.0"]),
        package("Ink", "2.0.0", &[]),
        package("Ink", "3.0.0", &[]),
    ];
    [
        versions.concat(),
        package("Dye", "1.0.0", &[]),
        package("Pen", "1.0.0", &["Ink@1.0"]),
        package("Quill", "1.0.0", &["Ink@[2.0,)"]),
    ]
    .concat()
}

fn app(items: &str, more: &str) -> Solution {
    load(&format!(
        "//- App/App.csproj\n<Net8><ItemGroup>{items}</ItemGroup></Net8>\n{more}\n{}",
        cache()
    ))
}

fn chosen(references: &[&str], more: &str) -> Vec<String> {
    let items: String =
        references.iter().map(|each| format!("<PackageReference Include={each} />")).collect();
    packages(get(&app(&items, more), "App"))
}

#[test]
fn versions_follow_nugets_rules() {
    assert_eq!(chosen(&["'pen' Version='1'"], ""), ["Dye 1.0.0", "Ink 1.0.0", "Pen 1.0.0"]);
    assert_eq!(
        chosen(&["'Pen' Version='1'", "'Quill' Version='1'"], ""),
        ["Ink 2.0.0", "Pen 1.0.0", "Quill 1.0.0"]
    );
    assert_eq!(
        chosen(&["'Quill' Version='1'", "'Ink' Version='1'"], ""),
        ["Dye 1.0.0", "Ink 1.0.0", "Quill 1.0.0"]
    );
    assert_eq!(
        chosen(&["'Ink' Version='*'", "'Nib' Version='4.1'"], ""),
        ["Ink 3.0.0", "Nib 4.1.0?"]
    );
    assert_eq!(
        codes(&app("<PackageReference Include='Ink' Version='2.5' />", "")),
        ["package_version_differs"]
    );
}

#[test]
fn central_versions_apply_and_can_pin_transitive_packages() {
    let central = r#"//- Directory.Packages.props
<Project>
  <PropertyGroup><ManagePackageVersionsCentrally>true</ManagePackageVersionsCentrally></PropertyGroup>
  <PropertyGroup><CentralPackageTransitivePinningEnabled>true</CentralPackageTransitivePinningEnabled></PropertyGroup>
  <ItemGroup><PackageVersion Include="Pen" Version="1.0.0" /><PackageVersion Include="Ink" Version="3.0.0" /></ItemGroup>
</Project>"#;
    assert_eq!(chosen(&["'Pen'"], central), ["Ink 3.0.0", "Pen 1.0.0"]);
    assert_eq!(chosen(&["'Ink' VersionOverride='2.0.0'"], central), ["Ink 2.0.0"]);
}

#[test]
fn packages_flow_through_projects_unless_private() {
    let library = r#"//- Lib/Lib.csproj
<Net8><ItemGroup>
  <PackageReference Include="Quill" Version="1.0.0" /><PackageReference Include="Dye" Version="1.0.0" PrivateAssets="all" />
  <PackageReference Include="Lint" Version="1.0.0" IncludeAssets="analyzers" /><PackageReference Include="System.Memory" Version="4.5.5" />
</ItemGroup></Net8>"#;
    let solution = app("<ProjectReference Include='../Lib/Lib.csproj' />", library);
    let app = get(&solution, "App");
    assert_eq!(packages(app), ["Ink 2.0.0", "Lint 1.0.0?", "Quill 1.0.0"]);
    assert!(!app.packages[1].is_compiled_against && !app.packages[2].is_direct);
}

#[test]
fn the_nearest_folder_supplies_assemblies_and_build_files() {
    let more = r#"
//- cache/brush/1.0.0/lib/net8.0/Brush.dll
//- cache/brush/1.0.0/ref/net6.0/Brush.dll
//- cache/brush/1.0.0/ref/net9.0/Brush.dll
//- cache/brush/1.0.0/build/Brush.targets
<Project><PropertyGroup><DefineConstants>$(DefineConstants);BRUSH</DefineConstants><Odd>$([Odd]::Call())</Odd></PropertyGroup></Project>
//- cache/easel/1.0.0/lib/net45/Easel.dll
//- cache/empty/1.0.0/lib/net45/Empty.dll
//- cache/empty/1.0.0/lib/netcoreapp2.0/_._"#;
    let items = "<PackageReference Include='Brush' Version='1' Aliases='paint' /><PackageReference Include='Easel;Empty' Version='1' />";
    let solution = app(items, more);
    let app = get(&solution, "App");
    assert_eq!(
        assemblies(app),
        [
            "cache/brush/1.0.0/ref/net6.0/Brush.dll",
            "cache/easel/1.0.0/lib/net45/Easel.dll",
            "net8.0 Base"
        ]
    );
    assert!(
        matches!(&app.assembly_references[1], AssemblyReference::File { aliases, .. } if aliases == &["paint"])
    );
    assert!(defines(app, "BRUSH") && solution.diagnostics.is_empty());
}

const RESTORED_ON_WINDOWS: &str = r#"{
  "targets": { "net8.0": {
    "Pen/1.0.0": { "type": "package", "compile": { "lib/netstandard2.0/Pen.dll": {} } },
    "Ink/3.0.0": { "type": "package", "compile": { "lib/netstandard2.0/Ink.dll": {} } },
    "Nib/1.0.0": { "type": "package", "compile": { "lib/net8.0/Nib.dll": {} } } } },
  "packageFolders": { "C:\\Users\\dev\\.nuget\\packages\\": {} },
  "project": { "frameworks": { "net8.0": { "dependencies": { "Pen": { "version": "[1.0.0, )" } } } } }
}"#;
const PEN: &str = "<PackageReference Include='Pen' Version='1.0.0' />";

#[test]
fn assets_restored_on_windows_are_found_in_the_local_cache() {
    let solution = app(PEN, &format!("//- App/obj/project.assets.json\n{RESTORED_ON_WINDOWS}"));
    let app = get(&solution, "App");
    assert_eq!(packages(app), ["Ink 3.0.0", "Nib 1.0.0?", "Pen 1.0.0"]);
    assert_eq!(assemblies(app)[0], "cache/ink/3.0.0/lib/netstandard2.0/Ink.dll");
    assert!(app.is_restored);
}

#[test]
fn assets_are_found_by_the_evaluated_path_and_not_in_an_old_obj() {
    let moved = "//- Directory.Build.props\n<Project><PropertyGroup><ArtifactsPath>$(MSBuildThisFileDirectory)out</ArtifactsPath></PropertyGroup></Project>";
    let solution = app(
        PEN,
        &format!(
            "{moved}\n//- App/obj/project.assets.json\nold\n//- out/obj/App/project.assets.json\n{RESTORED_ON_WINDOWS}"
        ),
    );
    assert!(get(&solution, "App").is_restored && solution.diagnostics.is_empty());
}

#[test]
fn a_restore_that_no_longer_fits_gives_way_to_the_cache() {
    let assets = format!("//- App/obj/project.assets.json\n{RESTORED_ON_WINDOWS}");
    for items in [
        "",
        "<PackageReference Include='Pen' Version='0.9' />",
        &format!("{PEN}<PackageReference Include='Quill' Version='1' />"),
    ] {
        let solution = app(items, &assets);
        assert!(
            !get(&solution, "App").is_restored && codes(&solution).contains(&"restore_outdated"),
            "{items}"
        );
    }
    let truncated = app(PEN, &assets[..100]);
    assert_eq!(
        (codes(&truncated), get(&truncated, "App").packages.len()),
        (vec!["invalid_json"], 3)
    );
}
