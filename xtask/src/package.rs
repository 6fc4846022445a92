//! Packs a binary as a .NET tool: one package for its platform, and one that points the SDK at each
//! platform's.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use zip::write::SimpleFileOptions;

use crate::files;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PLATFORMS: [&str; 5] = ["linux-x64", "linux-arm64", "osx-arm64", "osx-x64", "win-x64"];

fn write(folder: &Path, id: &str, kind: &str, contents: &[(String, Vec<u8>)]) -> Result<()> {
    let manifest = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd"><metadata>
<id>{id}</id><version>{VERSION}</version><authors>sharpsight</authors>
<license type="expression">MIT</license><readme>README.md</readme>
<description>Compiler-exact answers about C# code, over MCP and on the command line</description>
<packageTypes><packageType name="{kind}" /></packageTypes>
</metadata></package>"#
    );
    let fixed = [
        (format!("{id}.nuspec"), manifest.into_bytes()),
        ("README.md".to_owned(), files::read(&files::repository().join("README.md"))?),
    ];
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in fixed.iter().chain(contents) {
        archive.start_file(name, SimpleFileOptions::default().unix_permissions(0o755))?;
        archive.write_all(bytes)?;
    }
    files::write(&folder.join(format!("{id}.{VERSION}.nupkg")), archive.finish()?.into_inner())
}

pub fn pack(binary: &Path, platform: &str, folder: &Path) -> Result<()> {
    anyhow::ensure!(
        PLATFORMS.contains(&platform),
        "the platform is one of {}",
        PLATFORMS.join(", ")
    );
    let settings = |platform: &str, command: &str, rest: &str| {
        let text = format!(
            "<DotNetCliTool Version=\"2\">\
             <Commands><Command Name=\"sharpsight\" {command}/></Commands>{rest}</DotNetCliTool>"
        );
        (format!("tools/any/{platform}/DotnetToolSettings.xml"), text.into_bytes())
    };
    let program = if platform.starts_with("win") { "sharpsight.exe" } else { "sharpsight" };
    let own = [
        settings(platform, &format!(r#"EntryPoint="{program}" Runner="executable" "#), ""),
        (format!("tools/any/{platform}/{program}"), files::read(binary)?),
    ];
    write(folder, &format!("sharpsight.{platform}"), "DotnetToolRidPackage", &own)?;
    let pointers = PLATFORMS
        .map(|it| {
            format!(r#"<RuntimeIdentifierPackage RuntimeIdentifier="{it}" Id="sharpsight.{it}" />"#)
        })
        .concat();
    write(
        folder,
        "sharpsight",
        "DotnetTool",
        &[settings(
            "any",
            "",
            &format!("<RuntimeIdentifierPackages>{pointers}</RuntimeIdentifierPackages>"),
        )],
    )
}
