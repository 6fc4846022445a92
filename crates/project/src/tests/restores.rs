//! Which edits outdate a restore, and which do not.
//!
//! `fixtures/restore.recorded` holds what a real restore of `fixtures/restore.txt` wrote.
//! `RECORD=1 cargo test -p sharpsight-project -- --ignored recorded_restore` writes it anew.

use serde_json::Value;

use super::*;

const PROJECTS: &str = include_str!("../../fixtures/restore.txt");
const RECORDED: &str = include_str!("../../fixtures/restore.recorded");

/// Each edit as the old text and the new, with what `App`'s restore then does not match.
const EDITS: &[(&str, &str, &str)] = &[
    ("", "", ""),
    // The project's own packages.
    (r#"Aliases="ink""#, r#"Aliases="other""#, "the reference to Ink"),
    (r#"Aliases="ink""#, "", "the reference to Ink"),
    (r#"Aliases="ink""#, r#"Aliases="ink" ExcludeAssets="compile""#, "the reference to Ink"),
    (r#"Aliases="ink""#, r#"Aliases="ink" ExcludeAssets="analyzers""#, "the reference to Ink"),
    (r#"Aliases="ink""#, r#"Aliases="ink" GeneratePathProperty="true""#, "the reference to Ink"),
    (r#"Aliases="ink""#, r#"Aliases="ink" VersionOverride="0.5.0""#, "the reference to Ink"),
    (
        r#"Aliases="ink""#,
        r#"Aliases="ink" PrivateAssets="all" ExcludeAssets="runtime" NoWarn="NU1701""#,
        "",
    ),
    (r#"Include="Ink" Aliases"#, r#"Include="ink" Aliases"#, ""),
    (
        r#"Include="Ink" Aliases"#,
        r#"Condition="false" Include="Ink" Aliases"#,
        "the reference to Ink",
    ),
    (r#"Include="Ink" Aliases"#, r#"Include="Ink;Dye" Aliases"#, "the reference to Dye"),
    (
        r#"Include="Ink" Aliases"#,
        r#"Include="Ink;Versionless" Aliases"#,
        "the reference to Versionless",
    ),
    ("CollectPackageReferences", "Pack", "the reference to Hooked"),
    (r#""Dye" Version="2.0.0""#, r#""Dye" Version="1.0.0""#, "the central version of Dye"),
    (r#""Unused" Version="1.0.0""#, r#""Unused" Version="2.0.0""#, ""),
    // Its frameworks and projects.
    (
        "<!--App-->",
        "<PropertyGroup><TargetFramework>net9.0</TargetFramework></PropertyGroup>",
        "the framework net9.0",
    ),
    (
        "<!--App-->",
        "<PropertyGroup><RuntimeIdentifier>win-x64</RuntimeIdentifier></PropertyGroup>",
        "the runtime win-x64",
    ),
    ("<!--App-->", "<PropertyGroup><Nullable>enable</Nullable></PropertyGroup>", ""),
    (r#"ReferenceOutputAssembly="false""#, "", "the reference to Tool.csproj"),
    (r#"Include="../Lib/Lib.csproj""#, r#"Include="../Lib/Lib.csproj" Aliases="lib""#, ""),
    (
        r#"Include="../Lib/Lib.csproj""#,
        r#"Include="../Lib/Lib.csproj" ExcludeAssets="all""#,
        "the reference to Lib.csproj",
    ),
    (r#"<ProjectReference Include="../Lib/Lib.csproj" />"#, "", "the reference to Lib.csproj"),
    // What a referenced project passes on.
    (
        r#"PrivateAssets="analyzers""#,
        r#"PrivateAssets="compile""#,
        "the reference to Pen in /repo/Lib/Lib.csproj",
    ),
    (
        r#"PrivateAssets="analyzers""#,
        r#"PrivateAssets="all""#,
        "the reference to Pen in /repo/Lib/Lib.csproj",
    ),
    (r#"PrivateAssets="analyzers""#, r#"PrivateAssets="analyzers" Aliases="pen""#, ""),
    (
        r#"PrivateAssets="analyzers""#,
        r#"PrivateAssets="analyzers" VersionOverride="0.5""#,
        "the reference to Pen in /repo/Lib/Lib.csproj",
    ),
    ("<!--Lib-->", r#"<PackageReference Include="Unused" PrivateAssets="all" />"#, ""),
    (
        "<!--Lib-->",
        r#"<ProjectReference Include="../Tool/Tool.csproj" />"#,
        "the reference to Tool.csproj in /repo/Lib/Lib.csproj",
    ),
    (
        "<!--Lib-->",
        r#"<FrameworkReference Include="Microsoft.AspNetCore.App" />"#,
        "the reference to Microsoft.AspNetCore.App in /repo/Lib/Lib.csproj",
    ),
];

/// The projects, and a cache that holds their packages as a restore leaves them.
fn fixture() -> String {
    let mut fixture = PROJECTS.to_owned();
    for (name, version) in ["Ink", "Pen", "Hooked", "Global", "Core"]
        .map(|it| (it, "1.0.0"))
        .into_iter()
        .chain([("Dye", "2.0.0")])
    {
        let dependencies: &[_] = if name == "Pen" { &["Dye@1.0.0"] } else { &[] };
        fixture += &packages::package(name, version, dependencies)
            .replace("</id>", &format!("</id><version>{version}</version>"));
        fixture += &format!("//- cache/{}/{version}/.nupkg.metadata\n", name.to_lowercase());
        fixture += "{\"version\": 2, \"contentHash\": \"AA==\"}\n";
    }
    fixture
}

fn assert_edits_are_noticed(restore: &str) {
    for (old, new, expected) in EDITS {
        assert!(PROJECTS.contains(old), "{old}");
        let solution = load(&(fixture().replacen(old, new, 1) + restore));
        let app = get(&solution, "App");
        let warnings = solution.diagnostics.iter().filter(|it| it.project == Some(app.project));
        let warning = warnings
            .filter(|it| it.code == "restore_outdated")
            .map(|it| &*it.message)
            .collect::<String>();
        let warning = warning.replace(&path::to_slashes(&root()), "/repo");
        let change = warning
            .trim_start_matches("the last restore does not match ")
            .trim_end_matches(", so packages come from the cache");
        assert_eq!((change, app.is_restored), (*expected, expected.is_empty()), "{old} -> {new}");
    }
}

#[test]
fn a_restore_is_outdated_by_just_what_reaches_the_compiler() {
    assert_edits_are_noticed(RECORDED);
}

#[test]
#[ignore = "needs the .NET SDK"]
fn the_recorded_restore_is_what_nuget_writes() {
    let folder = tempfile::tempdir().unwrap();
    write_files(folder.path(), &fixture());
    with_sdk::dotnet(folder.path(), "restore App --disable-build-servers");
    let solution = with_sdk::load_from_disk(&folder.path().join("App"));
    assert_eq!(codes(&solution), [""; 0]);
    let mut restore = String::new();
    for file in ["App/obj/project.assets.json", "App/obj/App.csproj.nuget.dgspec.json"] {
        let mut json =
            serde_json::from_str(&std::fs::read_to_string(folder.path().join(file)).unwrap())
                .unwrap();
        remove_machine(&mut json);
        let text = json.to_string().replace(&path::to_slashes(folder.path()), "/elsewhere");
        restore += &format!("//- {file}\n{text}\n");
    }
    if std::env::var_os("RECORD").is_some() {
        std::fs::write(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/restore.recorded"),
            &restore,
        )
        .unwrap();
    }
    assert_edits_are_noticed(&restore);
}

/// Leaves out what names the machine's own folders.
fn remove_machine(json: &mut Value) {
    let Value::Object(fields) = json else { return };
    fields.retain(|name, _| {
        !["configFilePaths", "runtimeIdentifierGraphPath", "sources"].contains(&name.as_str())
    });
    for value in fields.values_mut() {
        remove_machine(value);
    }
}
