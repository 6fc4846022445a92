//! What packages add to a project beside assemblies, and where they are looked for.

use super::packages::package;
use super::*;

/// `App`, with references to version 1.0.0 of the packages.
fn app(names: &str, body: &str, more: &str) -> Solution {
    load(&format!(
        "//- App/App.csproj\n<Net8><ItemGroup><PackageReference Include='{names}' Version='1.0.0' /></ItemGroup>{body}</Net8>\n{more}"
    ))
}

/// Three packages whose props each append a letter. `A` depends on `C`.
fn lettered_packages() -> String {
    let lettered = |name: &str, dependencies: &[&str]| {
        package(name, "1.0.0", dependencies)
            + &format!(
                "//- cache/{}/1.0.0/build/{name}.props\n\
                 <Project><PropertyGroup><RootNamespace>$(RootNamespace){name}</RootNamespace></PropertyGroup></Project>\n",
                name.to_lowercase()
            )
    };
    lettered("A", &["C@1.0.0"]) + &lettered("B", &[]) + &lettered("C", &[])
}

#[test]
fn props_come_after_those_of_dependencies() {
    assert_eq!(get(&app("A;B", "", &lettered_packages()), "App").root_namespace, "CAB");
}

#[test]
fn props_come_in_the_order_that_a_restore_wrote() {
    let restore = r#"//- App/obj/project.assets.json
{ "targets": { "net8.0": {
    "A/1.0.0": { "type": "package", "build": { "build/A.props": {} } },
    "B/1.0.0": { "type": "package", "build": { "build/B.props": {} } } } },
  "project": { "frameworks": { "net8.0": { "dependencies": { "A": { "version": "[1.0.0, )" } } } } } }
//- App/obj/App.csproj.nuget.g.props
<Project>
  <ImportGroup Condition=" '$(TargetFramework)' == '' "><Import Project="a\1.0.0\build\A.props" /></ImportGroup>
  <ImportGroup Condition=" '$(TargetFramework)' == 'net8.0' ">
    <Import Project="b\1.0.0\build\B.props" /><Import Project="a\1.0.0\build\A.props" />
  </ImportGroup>
</Project>"#;
    assert_eq!(get(&app("A", "", &(lettered_packages() + restore)), "App").root_namespace, "BA");
}

#[test]
fn properties_lead_into_the_cache() {
    let body = "<ItemGroup><Compile Include='$(NuGetPackageRoot)my.kit/1.0.0/src/*.cs;$(PkgMy_Kit)/tools/*.cs' /></ItemGroup>";
    let solution =
        app("My.Kit", body, "//- cache/my.kit/1.0.0/src/A.cs\n//- cache/my.kit/1.0.0/tools/B.cs");
    assert_eq!(
        files(get(&solution, "App")),
        ["cache/my.kit/1.0.0/src/A.cs", "cache/my.kit/1.0.0/tools/B.cs"]
    );
}

#[test]
fn references_follow_a_packages_props() {
    let body = r#"<ItemGroup>
        <ProjectReference Include="../Fakes/Fakes.csproj" Condition="'$(IsTestProject)' == 'true'" />
        <ProjectReference Include="../Real/Real.csproj" Condition="'$(IsTestProject)' != 'true'" /></ItemGroup>"#;
    let more = r#"//- cache/kit/1.0.0/build/Kit.props
<Project><PropertyGroup><IsTestProject>true</IsTestProject></PropertyGroup>
<ItemGroup><FrameworkReference Include="Microsoft.AspNetCore.App" /></ItemGroup></Project>
//- Fakes/Fakes.csproj
<Net8><ItemGroup><ProjectReference Include="../Deep/Deep.csproj" /><PackageReference Include="Ink" Version="1" /></ItemGroup></Net8>
//- Deep/Deep.csproj
<Net8/>
//- Real/Real.csproj
<Net8/>"#;
    let solution = app("Kit", body, more);
    // A restore does not see the reference to Fakes, so nothing flows through it.
    assert_eq!(
        [references(&solution, "App"), packages(get(&solution, "App"))],
        [["Fakes"], ["Kit 1.0.0"]]
    );
    assert_eq!(assemblies(get(&solution, "App")), ["net8.0 AspNetCore", "net8.0 Base"]);
}

#[test]
fn tokens_in_a_packages_source_are_replaced() {
    let solution = app(
        "Guards",
        "<ItemGroup><PreprocessorValue Include='Kind' Value='class' /></ItemGroup>",
        "//- cache/guards/1.0.0/contentFiles/cs/any/In/Guard.cs.pp\nnamespace $RootNamespace$; $kind$ G { string s = $$\"\"; }",
    );
    let [source] = &get(&solution, "App").sdk_sources[..] else { panic!("{solution:?}") };
    assert_eq!(source.text, "namespace App; class G { string s = $\"\"; }");
    assert_eq!(
        path::relative(&root(), &source.path),
        "App/obj/Debug/net8.0/NuGet/Guards/1.0.0/In/Guard.cs"
    );
}

#[test]
fn the_references_are_those_that_a_restore_collects() {
    let body = "<Target Name='Add' BeforeTargets='CollectPackageReferences'>\
        <ItemGroup><PackageReference Include='Hooked' Version='1.0.0' /></ItemGroup></Target>\
        <ItemGroup><GlobalPackageReference Include='Global' Version='1.0.0' /><ProjectReference Include='../Core/Core.csproj' /></ItemGroup>";
    let solution = app("Core", body, "//- Core/Core.csproj\n<Net8/>");
    assert_eq!(packages(get(&solution, "App")), ["Hooked 1.0.0?"]);
}

#[test]
fn packages_are_found_in_fallback_folders_and_under_the_cli_home() {
    let fixture = r#"//- src/App.csproj
<Net8><ItemGroup><PackageReference Include="Cleared;Home;Near" Version="1.0.0" /></ItemGroup></Net8>
//- src/nuget.config
<configuration><fallbackPackageFolders><clear /><add key="near" value="../near" /></fallbackPackageFolders></configuration>
//- nuget.config
<configuration><fallbackPackageFolders><add key="far" value="far" /></fallbackPackageFolders></configuration>
//- near/near/1.0.0/file
//- far/cleared/1.0.0/file
//- cli/.nuget/packages/home/1.0.0/file"#;
    let environment =
        [("DOTNET_CLI_HOME".to_owned(), path::to_slashes(&root().join("cli")))].into();
    let solution = load_from(
        overlay(fixture),
        "src/App.csproj",
        &LoadOptions { environment, ..LoadOptions::default() },
    );
    assert_eq!(packages(get(&solution, "App")), ["Cleared 1.0.0?", "Home 1.0.0", "Near 1.0.0"]);
}

#[test]
fn a_packages_target_defines_symbols_by_what_is_referenced() {
    let define = |symbol: &str, metadata: &str, value: &str| {
        format!(
            "<DefineConstants Condition=\"@(ReferencePath->AnyHaveMetadataValue('{metadata}', \
             '{value}'))\">$(DefineConstants);{symbol}</DefineConstants>"
        )
    };
    let symbols = [
        define("HAS_OWN", "NuGetPackageId", "Fill"),
        define("HAS_VERSION", "NuGetPackageVersion", "1.0.0"),
        define("HAS_HTTP", "Filename", "System.Net.Http"),
        define("HAS_ABSENT", "NuGetPackageId", "Absent"),
    ];
    let files = format!(
        "//- cache/fill/1.0.0/build/Fill.targets\n<Project>\
         <Target Name='Find' BeforeTargets='CoreCompile'><PropertyGroup>{}</PropertyGroup></Target>\
         <Target Name='Ask' BeforeTargets='CoreCompile'><Exec Command='ask' />\
         <PropertyGroup><DefineConstants>$(DefineConstants);HAS_TASK</DefineConstants></PropertyGroup>\
         </Target></Project>\n",
        symbols.concat()
    );
    let solution = app("Fill", "", &(package("Fill", "1.0.0", &[]) + &files));
    let compilation = get(&solution, "App");
    let found: Vec<_> = compilation.defines.iter().filter(|it| it.starts_with("HAS_")).collect();
    assert_eq!(found, ["HAS_HTTP", "HAS_OWN", "HAS_VERSION"]);

    // A build may have had what a target spells, and nothing else.
    let with = |symbol: &str| [&compilation.defines[..], &[symbol.to_owned()]].concat();
    assert!(compilation.build_inputs.could_lead_to(&with("HAS_TASK")));
    assert!(!compilation.build_inputs.could_lead_to(&with("OLD")));
    assert!(!compilation.build_inputs.could_lead_to(&["HAS_TASK".to_owned()]));
}

#[test]
fn a_packages_source_can_be_removed() {
    let solution = app(
        "Fill",
        "",
        "//- cache/fill/1.0.0/contentFiles/cs/any/Always.cs\n\
         //- cache/fill/1.0.0/contentFiles/cs/any/Extra/Optional.cs\n\
         //- cache/fill/1.0.0/build/Fill.targets\n<Project><ItemGroup>\
         <Compile Remove='$(MSBuildThisFileDirectory)../**/Extra/*.cs' /></ItemGroup></Project>",
    );
    assert_eq!(files(get(&solution, "App")), ["cache/fill/1.0.0/contentFiles/cs/any/Always.cs"]);
}
