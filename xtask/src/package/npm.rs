//! The npm packages. `sharpsight` is a launcher with an optional dependency on each platform's
//! package, of which npm installs the one that fits. So nothing runs or downloads at install time.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::{DESCRIPTION, PLATFORMS, Platform, VERSION, repository_file};
use crate::files;

fn name_of(platform: &Platform) -> String {
    format!("sharpsight-{}-{}", platform.os, platform.cpu)
}

pub fn pack(binary: &Path, platform: &Platform, folder: &Path) -> Result<()> {
    let name = name_of(platform);
    write(folder, &name, json!({"os": [platform.os], "cpu": [platform.cpu]}))?;
    // A copy keeps the permission to run it.
    std::fs::copy(binary, folder.join(name).join(platform.program()))
        .with_context(|| format!("cannot copy {}", binary.display()))?;

    let server: Value = serde_json::from_slice(&repository_file("server.json")?)?;
    let binaries: Map<_, _> = PLATFORMS.iter().map(|it| (name_of(it), VERSION.into())).collect();
    let launcher = json!({
        "mcpName": server["name"],
        "bin": {"sharpsight": "launcher.cjs"},
        "engines": {"node": ">=18"},
        "optionalDependencies": binaries,
    });
    write(folder, "sharpsight", launcher)?;
    files::write(
        &folder.join("sharpsight/launcher.cjs"),
        repository_file("xtask/npm/launcher.cjs")?,
    )
}

/// Writes a package's manifest, with the fields and the files that all have.
fn write(folder: &Path, name: &str, mut manifest: Value) -> Result<()> {
    let common =
        [("name", name), ("version", VERSION), ("description", DESCRIPTION), ("license", "MIT")];
    for (field, value) in common {
        manifest[field] = value.into();
    }
    let package = folder.join(name);
    for file in ["README.md", "LICENSE"] {
        files::write(&package.join(file), repository_file(file)?)?;
    }
    files::write(&package.join("package.json"), serde_json::to_vec_pretty(&manifest)?)
}
