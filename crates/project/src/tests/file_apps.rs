//! File-based apps.

use super::*;

#[test]
fn included_files_bring_their_own_directives() {
    let solution = load(
        "//- app.cs\n#:include parts/*.cs\n#:exclude parts/Old.cs\n\
         //- parts/Tally.cs\n#:include ../more/Sum.cs\n#:property DefineConstants=TALLY\n\
         //- parts/Old.cs\n#:property DefineConstants=OLD\n\
         //- more/Sum.cs\n#:include ../app.cs\n//- other.cs",
    );
    let app = get(&solution, "app");
    assert_eq!(files(app), ["app.cs", "more/Sum.cs", "parts/Tally.cs"]);
    assert_eq!((defines(app, "TALLY"), codes(&solution)), (true, vec![]));
}

#[test]
fn a_project_directive_may_use_properties() {
    let solution = load(
        "//- tools/app.cs\n#:project $(Top)lib\n//- lib/Lib.csproj\n<Net8/>\n//- Directory.Build.props\n\
         <Project><PropertyGroup><Top>$(MSBuildThisFileDirectory)</Top></PropertyGroup></Project>",
    );
    assert_eq!(references(&solution, "app"), ["Lib"]);
}

#[test]
fn a_shebang_makes_an_app_of_any_file() {
    assert_eq!(files(get(&load("//- tool\n#!/usr/bin/env dotnet\n"), "tool")), ["tool"]);
}

#[test]
fn each_app_in_a_folder_is_a_program_of_its_own() {
    let apps = "//- one.cs\n#!/usr/bin/env dotnet\n#:include part.cs\n//- part.cs\n#:property A=b\n\
        //- two.cs\n// Two.\n#:property A=b\n";
    let programs = |solution: Solution| {
        solution.compilations.iter().map(|it| files(it).join(" ")).collect::<Vec<_>>()
    };
    assert_eq!(programs(load_folder(apps)), ["one.cs part.cs", "two.cs"]);
    assert_eq!(
        programs(load_folder(&format!("{apps}//- Loose.cs"))),
        ["one.cs part.cs", "two.cs", "Loose.cs"]
    );
}
