//! What a build is started with: response files, the environment, and the solution's configuration.

use super::*;

const SOLUTION: &str = "//- All.slnx\n<Solution><Project Path='App/App.csproj' /></Solution>\n\
    //- App/App.csproj\n<Net8><ItemGroup><ProjectReference Include='../Lib/Lib.csproj' /></ItemGroup></Net8>\n\
    //- Lib/Lib.csproj\n<Net8/>\n";

/// The solution's configuration, and whether the listed and the unlisted project are built for
/// release.
fn configured(more: &str, options: &LoadOptions) -> (String, bool, bool) {
    let solution = load_from(overlay(&format!("{SOLUTION}{more}")), "All.slnx", options);
    let is_release = |name| defines(get(&solution, name), "RELEASE");
    (solution.configuration.clone(), is_release("App"), is_release("Lib"))
}

#[test]
fn a_switch_chooses_the_configuration_before_the_environment() {
    let release = "//- Directory.Build.rsp\n-p:Configuration=Release";
    let mut options = options();
    assert_eq!(configured(release, &options), ("Release".into(), true, false));
    options.environment.insert("CONFIGURATION".into(), "Release".into());
    assert_eq!(configured("", &options), ("Release".into(), true, true));
    options.configuration = Some("Debug".into());
    assert_eq!(configured(release, &options), ("Debug".into(), false, true));
}

#[test]
fn a_project_may_pass_its_configuration_out_of_the_solution() {
    let more = "//- Directory.Build.rsp\n-p:Configuration=Release;ShouldUnsetParentConfigurationAndPlatform=false";
    assert_eq!(configured(more, &options()), ("Release".into(), true, true));
}

#[test]
fn a_response_file_has_commas_variables_and_other_files() {
    let fixture = r#"//- App.csproj
<Net8><PropertyGroup><RootNamespace>$(A) $(B) $(C) $(D) $(E)</RootNamespace></PropertyGroup></Net8>
//- Directory.Build.rsp
-p:A=1,B="2,3" @more/other.rsp
# -p:A=0
//- more/other.rsp
--property:C=%MSBuildThisFileDirectory%x /p:D=%WHO% -p:E=a%3Bb%3Bc @../Directory.Build.rsp"#;
    let options =
        LoadOptions { environment: [("WHO".into(), "me".into())].into(), ..LoadOptions::default() };
    let solution = load_from(overlay(fixture), "App.csproj", &options);
    assert_eq!(
        get(&solution, "App").root_namespace,
        format!("1 2,3 {}/more/x me a;b;c", path::to_slashes(&root()))
    );
}

#[test]
fn the_compilers_response_file_applies() {
    let with = |switches: &str| {
        load(&format!(
            "//- App.csproj\n<Net8><PropertyGroup><CompilerResponseFile>a.rsp</CompilerResponseFile></PropertyGroup></Net8>\n\
             //- a.rsp\n{switches}"
        ))
    };
    let solution = with("-define:A;B /d:C /unsafe+ -langversion:9 -nullable -warnaserror");
    let app = get(&solution, "App");
    assert!(["A", "B", "C", "DEBUG"].iter().all(|symbol| defines(app, symbol)));
    assert_eq!(
        (app.allow_unsafe, app.language_version.major, app.nullable),
        (true, 9, crate::Nullable::Enable)
    );
    assert_eq!((codes(&solution), codes(&with("../More.cs"))), (vec![], vec!["unknown_directive"]));
}
