//! What well-known SDKs add to a project, for when they are not in the package cache.

use super::defaults::built_in;
use crate::framework::Version;
use crate::msbuild::{Evaluation, escape};

pub fn before_base(evaluation: &mut Evaluation, name: &str) {
    if name.eq_ignore_ascii_case("Godot.NET.Sdk") {
        evaluation.set("BaseOutputPath", ".godot/mono/temp/bin/");
        evaluation.set("BaseIntermediateOutputPath", ".godot/mono/temp/obj/");
        evaluation.set("AppendTargetFrameworkToOutputPath", "false");
    }
}

/// Whether the real SDK adds its packages in a target, so that its stand-in is needed even beside
/// it.
pub fn is_always_needed(name: &str) -> bool {
    name.eq_ignore_ascii_case("Aspire.AppHost.Sdk")
}

fn godot_symbols(platform: &str, version: &str) -> String {
    let platform = escape(platform).to_uppercase();
    let kind = match platform.as_str() {
        "ANDROID" => "GODOT_MOBILE",
        "IOS" => "GODOT_MOBILE;GODOT_IPHONE",
        "MACOS" => "GODOT_PC;GODOT_OSX",
        "WEB" => "",
        _ => "GODOT_PC",
    };
    let mut symbols = format!("GODOT;GODOT_{platform};{kind}");
    let release = Version::parse(version.split('-').next().unwrap_or_default());
    if let Some(Version([major @ 4..100, minor @ ..100, patch @ ..100, _])) = release {
        symbols += &format!(";GODOT{major};GODOT{major}_{minor};GODOT{major}_{minor}_{patch}");
        symbols.extend((4..=major).map(|each| format!(";GODOT{each}_OR_GREATER")));
        symbols.extend((0..=minor).map(|each| format!(";GODOT{major}_{each}_OR_GREATER")));
        symbols.extend((0..=patch).map(|each| format!(";GODOT{major}_{minor}_{each}_OR_GREATER")));
    }
    symbols
}

pub fn after_base(evaluation: &mut Evaluation, name: &str, version: &str) {
    let text = match name.to_ascii_lowercase().as_str() {
        "godot.net.sdk" => {
            evaluation.default_to(
                "GodotTargetPlatform",
                if cfg!(target_os = "linux") { "linuxbsd" } else { std::env::consts::OS },
            );
            evaluation.set(
                "_GodotSymbols",
                &godot_symbols(&evaluation.get("GodotTargetPlatform"), version),
            );
            r#"<PropertyGroup>
                 <DefineConstants>$(DefineConstants);$(_GodotSymbols)</DefineConstants>
               </PropertyGroup>
               <PropertyGroup Condition="'$(Configuration)' == 'Debug'">
                 <DefineConstants>$(DefineConstants);TOOLS</DefineConstants>
               </PropertyGroup>
               <PropertyGroup Condition="'$(Configuration)' == 'ExportDebug'">
                 <DefineConstants>$(DefineConstants);DEBUG</DefineConstants>
               </PropertyGroup>
               <ItemGroup>
                 <PackageReference Include="GodotSharp" VersionOverride="$(_SdkVersion)" />
                 <PackageReference Include="GodotSharpEditor" VersionOverride="$(_SdkVersion)"
                                   Condition="'$(Configuration)' == 'Debug'" />
               </ItemGroup>"#
        }
        "mstest.sdk" => {
            r#"<PropertyGroup>
                 <IsTestProject>true</IsTestProject>
                 <OutputType>Exe</OutputType>
               </PropertyGroup>
               <ItemGroup>
                 <PackageReference Include="MSTest.TestFramework"
                                   VersionOverride="$(_SdkVersion)" />
                 <Using Include="Microsoft.VisualStudio.TestTools.UnitTesting"
                   Condition="'$(ImplicitUsings)' == 'enable' or '$(ImplicitUsings)' == 'true'" />
               </ItemGroup>"#
        }
        "aspire.apphost.sdk" => {
            r#"<PropertyGroup><IsAspireHost>true</IsAspireHost></PropertyGroup>
               <ItemGroup>
                 <PackageReference Include="Aspire.Hosting.AppHost" VersionOverride="$(_SdkVersion)"
                                   IsImplicitlyDefined="true" />
                 <Using Include="Aspire.Hosting;Aspire.Hosting.ApplicationModel"
                   Condition="'$(ImplicitUsings)' == 'enable' or '$(ImplicitUsings)' == 'true'" />
               </ItemGroup>"#
        }
        "msbuild.sdk.systemweb" => {
            r#"<ItemGroup>
                 <Reference Include="System.Web" />
                 <Content Include="**/*.aspx;**/*.ascx;**/*.master"
                          Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder)" />
               </ItemGroup>"#
        }
        "microsoft.build.notargets" | "microsoft.build.traversal" => {
            "<PropertyGroup><EnableDefaultItems>false</EnableDefaultItems></PropertyGroup>"
        }
        _ => return,
    };
    evaluation.set("_SdkVersion", &escape(version));
    evaluation.evaluate_file(&built_in(&format!("<Project>{text}</Project>")));
}
