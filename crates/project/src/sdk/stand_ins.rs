//! What well-known SDKs add to a project, for when they are not in the package cache.

use super::defaults::built_in;
use crate::msbuild::{Evaluation, escape};

pub fn before_base(evaluation: &mut Evaluation, name: &str) {
    if name.eq_ignore_ascii_case("Godot.NET.Sdk") {
        evaluation.set("BaseOutputPath", ".godot/mono/temp/bin/");
        evaluation.set("BaseIntermediateOutputPath", ".godot/mono/temp/obj/");
        evaluation.set("AppendTargetFrameworkToOutputPath", "false");
    }
}

pub fn after_base(evaluation: &mut Evaluation, name: &str, version: &str) {
    let text = match name.to_ascii_lowercase().as_str() {
        "godot.net.sdk" => {
            evaluation.set("_HostPlatform", if cfg!(target_os = "linux") { "linuxbsd" } else { std::env::consts::OS });
            r#"<PropertyGroup>
                 <DefineConstants>$(DefineConstants);GODOT;GODOT_PC;GODOT_$(_HostPlatform.ToUpper())</DefineConstants>
                 <DefineConstants Condition="'$(Configuration)' == 'Debug'">$(DefineConstants);TOOLS</DefineConstants>
               </PropertyGroup>
               <ItemGroup>
                 <PackageReference Include="GodotSharp" VersionOverride="$(_SdkVersion)" />
                 <PackageReference Include="GodotSharpEditor" VersionOverride="$(_SdkVersion)"
                                   Condition="'$(Configuration)' == 'Debug'" />
               </ItemGroup>"#
        }
        "mstest.sdk" => {
            r#"<PropertyGroup><IsTestProject>true</IsTestProject><OutputType>Exe</OutputType></PropertyGroup>
               <ItemGroup>
                 <PackageReference Include="MSTest.TestFramework" VersionOverride="$(_SdkVersion)" />
                 <Using Include="Microsoft.VisualStudio.TestTools.UnitTesting"
                        Condition="'$(ImplicitUsings)' == 'enable' or '$(ImplicitUsings)' == 'true'" />
               </ItemGroup>"#
        }
        "aspire.apphost.sdk" => {
            r#"<PropertyGroup><IsAspireHost>true</IsAspireHost></PropertyGroup>
               <ItemGroup>
                 <PackageReference Include="Aspire.Hosting.AppHost" VersionOverride="$(_SdkVersion)" />
                 <Using Include="Aspire.Hosting;Aspire.Hosting.ApplicationModel"
                        Condition="'$(ImplicitUsings)' == 'enable' or '$(ImplicitUsings)' == 'true'" />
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
