//! Targets that come before the compiler.

use super::*;

fn app(body: &str) -> Solution {
    load(&format!(
        "//- App/App.csproj\n<Net8>{body}</Net8>\n//- App/A.cs\n//- App/B.Old.cs\n//- Extra/C.cs"
    ))
}

/// A target that adds its own name to the one symbol that starts with `ORDER`.
fn step(name: &str, attributes: &str) -> String {
    format!(
        "<Target Name='{name}' {attributes}><PropertyGroup>\
         <DefineConstants>$(DefineConstants)_{name}</DefineConstants></PropertyGroup></Target>"
    )
}

fn order(targets: &str) -> String {
    let start = "<Target Name='Start'><PropertyGroup><DefineConstants>ORDER</DefineConstants></PropertyGroup></Target>";
    let solution = load(&format!(
        "//- App.csproj\n<Net8><Import Project='a.targets' /></Net8>\n\
         //- a.targets\n<Project InitialTargets='Start'>{start}{targets}</Project>"
    ));
    assert_eq!(codes(&solution), [""; 0]);
    get(&solution, "App").defines.iter().find(|symbol| symbol.starts_with("ORDER")).unwrap().clone()
}

#[test]
fn friends_come_from_batches() {
    let solution = app(
        r#"<ItemGroup><Pal Include="One;Two" /><Pal Include="Off" Skip="true" /><Ending Include=".Specs" /></ItemGroup>
        <Target Name="Pals" BeforeTargets="BeforeCompile" Condition="'@(Pal)' != ''"><ItemGroup>
          <InternalsVisibleTo Include="%(Pal.Identity)" Condition="'%(Pal.Skip)' != 'true'" />
          <InternalsVisibleTo Include="%(Absent.Identity)" />
          <AssemblyAttribute Include="System.Runtime.CompilerServices.InternalsVisibleTo">
            <_Parameter1>$(AssemblyName)%(Ending.Identity)</_Parameter1>
          </AssemblyAttribute>
          <AssemblyAttribute Include="System.Runtime.CompilerServices.InternalsVisibleTo">
            <_Parameter1>%(Absent.Identity)</_Parameter1>
          </AssemblyAttribute>
        </ItemGroup></Target>"#,
    );
    assert_eq!(get(&solution, "App").internals_visible_to, ["App.Specs", "One", "Two"]);
    assert_eq!(codes(&solution), [""; 0]);
}

#[test]
fn sources_usings_and_symbols_change() {
    let solution = app(r#"<ItemGroup><Flag Include="RED;BLUE" /></ItemGroup>
        <Target Name="Change" AfterTargets="ResolveReferences">
          <PropertyGroup><DefineConstants>$(DefineConstants);@(Flag->'HAS_%(Identity)')</DefineConstants></PropertyGroup>
          <ItemGroup>
            <Compile Remove="@(Compile)" Condition="$([System.String]::Copy('%(Filename)').EndsWith('.Old'))" />
            <Compile Include="../Extra/*.cs" />
            <Using Include="System.Math;System.Text" />
            <Using Condition="'%(Identity)' == 'System.Math'" Static="true" />
          </ItemGroup>
        </Target>"#);
    let compilation = get(&solution, "App");
    assert_eq!(files(compilation), ["App/A.cs", "Extra/C.cs"]);
    assert_eq!(
        usings(compilation),
        "global using System.Text;\nglobal using static System.Math;\n"
    );
    assert!(["HAS_RED", "HAS_BLUE", "DEBUG"].iter().all(|symbol| defines(compilation, symbol)));
    assert_eq!(codes(&solution), [""; 0]);
}

#[test]
fn only_targets_before_the_compiler_count_and_in_order() {
    let targets = [
        step("Last", "BeforeTargets='CoreCompile' DependsOnTargets='Needed;Last'"),
        step("Needed", ""),
        step("Hook", "AfterTargets='Off'"),
        step("Off", "BeforeTargets='BeforeBuild' Condition='false' DependsOnTargets='Unreached'"),
        step("Unreached", ""),
        step("Late", "AfterTargets='CoreCompile;Build' BeforeTargets='Build;Pack'"),
        step("Replaced", "BeforeTargets='BeforeCompile'"),
        step("Replaced", ""),
    ];
    assert_eq!(order(&targets.concat()), "ORDER_Hook_Needed_Last");
}

#[test]
fn a_target_repeats_for_its_outputs() {
    let target = "<ItemGroup><N Include='a;b' /></ItemGroup>\
        <Target Name='Each' BeforeTargets='CoreCompile' Outputs='%(N.Identity)'><PropertyGroup>\
        <One>@(N)</One><DefineConstants>$(DefineConstants)_$(One)</DefineConstants></PropertyGroup></Target>";
    assert_eq!(order(target), "ORDER_a_b");
}

#[test]
fn lists_of_targets_count_up_to_the_compiler() {
    let solution = load(&format!(
        "//- App.csproj\n<Net8><PropertyGroup><DefineConstants>X</DefineConstants></PropertyGroup></Net8>\n\
         //- Directory.Build.targets\n<Project><PropertyGroup><BuildDependsOn>Early;$(BuildDependsOn);Late</BuildDependsOn>\
         </PropertyGroup>{}{}</Project>",
        step("Early", ""),
        step("Late", "")
    ));
    assert!(get(&solution, "App").defines.iter().any(|symbol| symbol.ends_with("_Early")));
}

#[test]
fn what_needs_a_task_is_a_warning() {
    for steps in [
        "<Rewrite /><ItemGroup><Compile Remove='@(Compile)' /><Compile Include='obj/A.cs' /></ItemGroup>",
        "<Generate><Output TaskParameter='Files' ItemName='Compile' /></Generate>",
        "<ItemGroup><Compile Include='Absent.cs' /></ItemGroup>",
        "<ItemGroup><Reference Include='Other' /></ItemGroup>",
    ] {
        let solution =
            app(&format!("<Target Name='T' BeforeTargets='CoreCompile'>{steps}</Target>"));
        assert_eq!(files(get(&solution, "App")), ["App/A.cs", "App/B.Old.cs"]);
        assert_eq!(codes(&solution), ["target_not_run"], "{steps}");
    }
}
