//! Kinds of project: old-style, desktop, web, MAUI, Godot, Aspire, Unity, and code with no project.

use super::*;
use crate::OutputKind;

const OLD_WEB: &str = r#"
//- Site.slnx
<Solution><Project Path="Site/Site.csproj" /></Solution>
//- global.json
{ "sdk": { "version": "2.1.500" } }
//- Site/Site.csproj
<Project ToolsVersion="12.0" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <PropertyGroup><OutputType>Library</OutputType><TargetFrameworkVersion>v4.7.2</TargetFrameworkVersion><DefineConstants>DEBUG</DefineConstants></PropertyGroup>
  <ItemGroup>
    <Reference Include="System" /><Reference Include="System.Web" />
    <Reference Include="Paint, Version=1.0.0.0"><HintPath>..\packages\Paint.1.0\lib\Net45\Paint.dll</HintPath></Reference>
    <Reference Include="Ink"><HintPath>..\packages\Ink.2.0.0\lib\net45\Ink.dll</HintPath></Reference>
    <Reference Include="Lost"><HintPath>..\packages\Lost.3.0.0\lib\Lost.dll</HintPath></Reference>
    <Reference Include="Vendor"><HintPath>..\lib\Vendor.dll</HintPath></Reference>
    <Compile Include="Global.asax.cs" /><Content Include="Views\Index.cshtml;Web.config" />
  </ItemGroup>
  <Import Project="$(MSBuildBinPath)\Microsoft.CSharp.targets" />
  <Import Project="$(MSBuildExtensionsPath32)\Microsoft\VisualStudio\v10.0\WebApplications\Microsoft.WebApplication.targets" />
</Project>
//- Site/packages.config
<packages><package id="Paint" version="1.0" /><package id="Ink" version="2.0.0" /><package id="Lost" version="3.0.0" /></packages>
//- Site/Global.asax.cs
//- Site/Unlisted.cs
//- Site/Views/Index.cshtml
//- lib/Vendor.dll
//- packages/Paint.1.0/lib/Net45/Paint.dll
//- cache/ink/2.0.0/lib/net45/Ink.dll
"#;

#[test]
fn an_old_web_project_loads_and_names_what_is_missing() {
    let solution = load(OLD_WEB);
    let site = get(&solution, "Site");
    assert_eq!(
        (&*site.framework, &site.defines, site.language_version.to_string()),
        ("net472", &vec!["DEBUG".into()], "7.3".into())
    );
    assert_eq!([files(site), markup(site)], [["Site/Global.asax.cs"], ["Site/Views/Index.cshtml"]]);
    assert_eq!(packages(site), ["Ink 2.0.0", "Lost 3.0.0?", "Paint 1.0"]);
    let expected = [
        "cache/ink/2.0.0/lib/net45/Ink.dll",
        "lib/Vendor.dll",
        "netstandard2.0 Base",
        "packages/Paint.1.0/lib/Net45/Paint.dll",
    ];
    assert_eq!(assemblies(site), expected);
    assert_eq!(site.missing_references, ["System.Web"]);
    assert_eq!(
        codes(&solution),
        ["import_not_found", "reference_not_found", "sdk_pin_not_installed"]
    );
}

#[test]
fn an_installed_pack_is_used_unless_the_sdk_is_to_be_ignored() {
    let pack =
        "cache/microsoft.netframework.referenceassemblies.net472/1.0.3/build/.NETFramework/v4.7.2";
    let names = ["mscorlib", "System", "System.Web", "System.Unused", "Facades/System.Runtime"];
    let fixture =
        OLD_WEB.to_owned() + &names.map(|name| format!("//- {pack}/{name}.dll\n")).concat();
    let solution = load(&fixture);
    let site = get(&solution, "Site");
    let from_pack: Vec<_> = assemblies(site)
        .iter()
        .filter_map(|file| file.strip_prefix(pack).map(str::to_owned))
        .collect();
    assert_eq!(
        from_pack,
        ["/Facades/System.Runtime.dll", "/System.Web.dll", "/System.dll", "/mscorlib.dll"]
    );
    assert_eq!((&site.borrowed_framework, site.missing_references.len()), (&None, 0));
    let ignoring =
        load_from(overlay(&fixture), "Site.slnx", &LoadOptions { no_sdk: true, ..options() });
    assert!(get(&ignoring, "Site").borrowed_framework.is_some());
}

#[test]
fn wpf_takes_its_part_of_the_desktop_pack() {
    let project = r#"
//- App.csproj
<Net8><PropertyGroup><TargetFramework>net8.0-windows</TargetFramework><UseWPF>true</UseWPF><OutputType>WinExe</OutputType></PropertyGroup></Net8>
//- App.xaml
//- obj/Copy.xaml
"#;
    let bare = load(project);
    assert_eq!(get(&bare, "App").missing_references, ["Microsoft.WindowsDesktop.App.WPF"]);
    assert_eq!(
        (markup(get(&bare, "App")), get(&bare, "App").output_kind),
        (vec!["App.xaml".to_owned()], OutputKind::WinExe)
    );
    let pack = "cache/microsoft.windowsdesktop.app.ref/8.0.3";
    let list = r#"<FileList><File AssemblyName="WindowsBase" Profile="WPF" /><File AssemblyName="Forms" Profile="WindowsForms" /></FileList>"#;
    let solution = load(&format!(
        "{project}//- {pack}/ref/net8.0/WindowsBase.dll\n//- {pack}/ref/net8.0/Forms.dll\n//- {pack}/data/FrameworkList.xml\n{list}"
    ));
    let app = get(&solution, "App");
    assert_eq!(assemblies(app), [&format!("{pack}/ref/net8.0/WindowsBase.dll"), "net8.0 Base"]);
    assert!(
        matches!(&app.assembly_references[0], AssemblyReference::Embedded { superseded, .. } if superseded == &["WindowsBase"])
    );
}

#[test]
fn a_web_project_lists_what_a_build_would_generate_code_from() {
    let solution = load(
        r#"
//- Web.csproj
<Project Sdk="Microsoft.NET.Sdk.Web">
  <PropertyGroup><TargetFramework>net6.0</TargetFramework></PropertyGroup>
  <ItemGroup><Protobuf Include="Protos\*.proto" /><Content Remove="Drafts\**" /></ItemGroup>
</Project>
//- Pages/Counter.razor
//- Pages/Error.cshtml
//- Drafts/Idea.razor
//- Protos/cart.proto"#,
    );
    let web = get(&solution, "Web");
    assert_eq!(markup(web), ["Pages/Counter.razor", "Pages/Error.cshtml"]);
    assert!(web.proto_files[0].path.ends_with("Protos/cart.proto"));
    assert_eq!(assemblies(web), ["net8.0 AspNetCore", "net8.0 Base"]);
    assert_eq!(web.borrowed_framework.as_deref(), Some("net8.0"));
}

#[test]
fn maui_compiles_each_platforms_folder_for_that_platform_alone() {
    let solution = load(
        r#"
//- App.csproj
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
  <TargetFrameworks>net9.0-android;net9.0-ios;net9.0</TargetFrameworks><UseMaui>true</UseMaui><SingleProject>true</SingleProject>
</PropertyGroup></Project>
//- Shell.xaml
//- Shell.xaml.cs
//- Platforms/Android/Activity.cs
//- Platforms/iOS/Delegate.cs"#,
    );
    let android = get(&solution, "App(net9.0-android)");
    assert_eq!(files(android), ["Platforms/Android/Activity.cs", "Shell.xaml.cs"]);
    assert_eq!(
        [files(get(&solution, "App(net9.0)")), markup(android)],
        [["Shell.xaml.cs"], ["Shell.xaml"]]
    );
    assert!(defines(android, "ANDROID") && !defines(android, "IOS"));
}

#[test]
fn mauis_platform_folders_can_be_moved() {
    let solution = load(
        r#"
//- App.csproj
<Net8><PropertyGroup>
  <TargetFramework>net9.0-ios</TargetFramework><SingleProject>true</SingleProject>
  <PlatformsProjectFolder>Native</PlatformsProjectFolder><iOSProjectFolder>Native\Apple\</iOSProjectFolder>
</PropertyGroup></Net8>
//- Platforms/Plain.cs
//- Native/Loose.cs
//- Native/iOS/Former.cs
//- Native/Apple/Delegate.cs"#,
    );
    assert_eq!(files(get(&solution, "App")), ["Native/Apple/Delegate.cs", "Platforms/Plain.cs"]);
}

#[test]
fn aspire_adds_its_package_unless_the_project_names_it() {
    let host = |items: &str| {
        let solution = load(&format!(
            "//- Host.csproj\n<Net8><Sdk Name='Aspire.AppHost.Sdk' Version='13.0.0' /><ItemGroup>{items}</ItemGroup></Net8>\n\
             //- cache/aspire.apphost.sdk/13.0.0/Sdk/Sdk.props\n<Project />"
        ));
        packages(get(&solution, "Host"))
    };
    assert_eq!(host(""), ["Aspire.Hosting.AppHost 13.0.0?"]);
    assert_eq!(
        host("<PackageReference Include='Aspire.Hosting.AppHost' Version='13.1.0' />"),
        ["Aspire.Hosting.AppHost 13.1.0?"]
    );
}

#[test]
fn an_absent_sdk_is_a_warning_and_well_known_ones_have_stand_ins() {
    let solution = load_folder(
        r#"
//- Game/Game.csproj
<Project Sdk="Godot.NET.Sdk/4.3.0"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>
//- Game/Player.cs
//- Game/.godot/mono/temp/obj/Generated.cs
//- Host/Host.csproj
<Net8><Sdk Name="Aspire.AppHost.Sdk" Version="9.0.0" /><ItemGroup>
  <ProjectReference Include="../Game/Game.csproj" /><ProjectReference Include="../Own/Own.csproj" IsAspireProjectResource="false" />
</ItemGroup></Net8>
//- Own/Own.csproj
<Project Sdk="House.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>
//- Own/Own.cs"#,
    );
    let game = get(&solution, "Game");
    assert_eq!([files(game), files(get(&solution, "Own"))], [["Game/Player.cs"], ["Own/Own.cs"]]);
    assert!(defines(game, "GODOT") && packages(game).contains(&"GodotSharp 4.3.0?".to_owned()));
    let symbols =
        ["GODOT_PC", "TOOLS", "GODOT4", "GODOT4_3", "GODOT4_1_OR_GREATER", "GODOT4_3_0_OR_GREATER"];
    assert!(
        symbols.iter().all(|symbol| defines(game, symbol)) && !defines(game, "GODOT4_4_OR_GREATER")
    );
    assert_eq!(references(&solution, "Host"), ["Own"]);
    assert_eq!(codes(&solution), ["sdk_not_found"; 3]);
}

#[test]
fn an_sdk_in_the_package_cache_is_imported() {
    let solution = load(
        r#"
//- App/App.csproj
<Project Sdk="House.Sdk" />
//- App/Main.cs
//- global.json
{ "msbuild-sdks": { "House.Sdk": "1.2" } } // pinned
//- cache/house.sdk/1.2.0/Sdk/Sdk.props
<Project><Import Project="Sdk.props" Sdk="Microsoft.NET.Sdk.Web" /><PropertyGroup><TargetFramework>net9.0</TargetFramework></PropertyGroup></Project>
//- cache/house.sdk/1.2.0/Sdk/Sdk.targets
<Project><Import Project="Sdk.targets" Sdk="Microsoft.NET.Sdk.Web" /></Project>"#,
    );
    assert_eq!(assemblies(get(&solution, "App")), ["net9.0 AspNetCore", "net9.0 Base"]);
    assert_eq!(
        (files(get(&solution, "App")), codes(&solution)),
        (vec!["App/Main.cs".to_owned()], vec![])
    );
}

const GAME: &str = r#"
//- ProjectSettings/ProjectVersion.txt
m_EditorVersion: 2022.3.10f1
//- Packages/manifest.json
{ "dependencies": { "com.example.paths": "2.1.0" } }
//- Assets/csc.rsp
-define:CHEATS;LOGS -nullable
//- Assets/Player.cs
//- Assets/Tools/Editor/Menu.cs
//- Assets/Plugins/Early.cs
//- Assets/Samples~/Ignored.cs
//- Assets/Core/Core.asmdef
{ "name": "Game.Core", "allowUnsafeCode": true, "versionDefines": [
  { "name": "com.example.paths", "expression": "2.0", "define": "PATHS" },
  { "name": "com.example.paths", "expression": "[3,4)", "define": "NEW_PATHS" } ] }
//- Assets/Core/Core.asmdef.meta
guid: 12ab
//- Assets/Core/Editor/Grid.cs
//- Assets/Extra/Extra.asmref
{ "reference": "Game.Core" }
//- Assets/Extra/Joined.cs
//- Assets/Checks/Checks.asmdef
{ "name": "Checks", "references": ["GUID:12ab"], "autoReferenced": false }
//- Assets/Checks/Check.cs
//- Library/PackageCache/Cached.cs
"#;

#[test]
fn unity_loads_from_its_assembly_definitions() {
    let solution = load_folder(GAME);
    let core = get(&solution, "Game.Core");
    assert_eq!(files(core), ["Assets/Core/Editor/Grid.cs", "Assets/Extra/Joined.cs"]);
    assert_eq!(files(get(&solution, "Assembly-CSharp")), ["Assets/Player.cs"]);
    assert_eq!(
        references(&solution, "Assembly-CSharp-Editor"),
        ["Assembly-CSharp", "Assembly-CSharp-firstpass", "Game.Core"]
    );
    assert_eq!(references(&solution, "Checks"), ["Game.Core"]);
    assert!(defines(core, "LOGS") && core.nullable == crate::Nullable::Enable);
    assert!(core.allow_unsafe && defines(core, "PATHS") && !defines(core, "NEW_PATHS"));
    assert!(defines(core, "UNITY_2021_3_OR_NEWER") && !defines(core, "UNITY_2023_1_OR_NEWER"));
    assert_eq!(
        (assemblies(core), &core.missing_references[0][..]),
        (vec!["netstandard2.1 Base".to_owned()], "UnityEngine")
    );
}

#[test]
fn unitys_own_projects_see_game_code_and_new_scripts() {
    let project = |name: &str, items: &str| {
        format!(
            "//- {name}.csproj\n<Project><PropertyGroup><UnityProjectGenerator>Package</UnityProjectGenerator><NoStdLib>true</NoStdLib>\
             <TargetFrameworkVersion>v4.7.1</TargetFrameworkVersion></PropertyGroup><ItemGroup>{items}\
             <Reference Include='netstandard'><HintPath>editor/netstandard.dll</HintPath></Reference></ItemGroup></Project>\n"
        )
    };
    let solution = load(&[
        "//- Game.slnx\n<Solution><Project Path='Game.Core.csproj' /><Project Path='Assembly-CSharp-Editor.csproj' /></Solution>\n//- editor/netstandard.dll\n",
        &project("Game.Core", "<Compile Include='Assets\\Extra\\Joined.cs' />"),
        &project("Assembly-CSharp-Editor", "<ProjectReference Include='Game.Core.csproj' ReferenceOutputAssembly='false' />"),
        GAME,
    ].concat());
    assert_eq!(references(&solution, "Assembly-CSharp-Editor"), ["Game.Core"]);
    assert_eq!(
        files(get(&solution, "Game.Core")),
        ["Assets/Core/Editor/Grid.cs", "Assets/Extra/Joined.cs"]
    );
    assert_eq!(assemblies(get(&solution, "Game.Core")), ["editor/netstandard.dll"]);
    assert_eq!(references(&solution, "Checks"), ["Game.Core"]);
}

#[test]
fn a_folder_with_no_project_is_one_compilation() {
    let solution = load_folder("//- One.cs\n//- deep/Two.cs\n//- obj/Three.cs");
    assert_eq!(files(get(&solution, "repo")), ["One.cs", "deep/Two.cs"]);
    assert_eq!(codes(&solution), ["no_project"]);
}

#[test]
fn a_lone_file_follows_its_directives() {
    let solution = load(
        r#"
//- tool.cs
#!/usr/bin/env dotnet
/* A tool. */
#:sdk Microsoft.NET.Sdk.Web
#:package Paint@2.*
#:property LangVersion=preview
#:project ./Lib
Console.WriteLine("""
#:package NotADirective
""");
//- other.cs
//- Lib/Lib.csproj
<Net8/>"#,
    );
    let tool = get(&solution, "tool");
    assert_eq!(
        [files(tool), packages(tool), references(&solution, "tool")],
        [["tool.cs"], ["Paint 2.*?"], ["Lib"]]
    );
    assert_eq!(
        (tool.language_version.to_string(), assemblies(tool).len()),
        ("preview".to_owned(), 2)
    );
}
