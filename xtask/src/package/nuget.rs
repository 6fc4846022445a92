//! The .NET tool, which nuget.org also lists as an MCP server.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use zip::write::SimpleFileOptions;

use super::{DESCRIPTION, PLATFORMS, Platform, VERSION, repository_file};
use crate::files;

/// A file of a package, with its path there.
type Content = (String, Vec<u8>);

pub fn pack(binary: &Path, platform: &Platform, folder: &Path) -> Result<()> {
    let (name, program) = (platform.name, platform.program());
    let own = [
        settings(name, &format!(r#"EntryPoint="{program}" Runner="executable" "#), ""),
        (format!("tools/any/{name}/{program}"), files::read(binary)?),
    ];
    write(folder, &format!("sharpsight.{name}"), &["DotnetToolRidPackage"], &own)?;

    let pointer = |Platform { name, .. }| {
        format!(r#"<RuntimeIdentifierPackage RuntimeIdentifier="{name}" Id="sharpsight.{name}" />"#)
    };
    let pointers = PLATFORMS.map(pointer).concat();
    let shared = [
        settings(
            "any",
            "",
            &format!("<RuntimeIdentifierPackages>{pointers}</RuntimeIdentifierPackages>"),
        ),
        (".mcp/server.json".to_owned(), repository_file("server.json")?),
    ];
    write(folder, "sharpsight", &["DotnetTool", "McpServer"], &shared)
}

fn settings(platform: &str, command: &str, rest: &str) -> Content {
    let text = format!(
        "<DotNetCliTool Version=\"2\">\
         <Commands><Command Name=\"sharpsight\" {command}/></Commands>{rest}</DotNetCliTool>"
    );
    (format!("tools/any/{platform}/DotnetToolSettings.xml"), text.into_bytes())
}

fn write(folder: &Path, id: &str, types: &[&str], contents: &[Content]) -> Result<()> {
    let types: Vec<_> =
        types.iter().map(|name| format!(r#"<packageType name="{name}" />"#)).collect();
    let types = types.concat();
    let manifest = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd"><metadata>
<id>{id}</id><version>{VERSION}</version><authors>sharpsight</authors>
<license type="expression">MIT</license><readme>README.md</readme>
<description>{DESCRIPTION}</description>
<packageTypes>{types}</packageTypes>
</metadata></package>"#
    );
    let fixed = [
        (format!("{id}.nuspec"), manifest.into_bytes()),
        ("README.md".to_owned(), repository_file("README.md")?),
    ];
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in fixed.iter().chain(contents) {
        archive.start_file(name, SimpleFileOptions::default().unix_permissions(0o755))?;
        archive.write_all(bytes)?;
    }
    files::write(&folder.join(format!("{id}.{VERSION}.nupkg")), archive.finish()?.into_inner())
}
