//! Fetches one package into a temporary folder, from the feeds that the solution's folder has.

use std::path::Path;

use tempfile::TempDir;

use crate::{DotnetError, Ending, Sdk, Supervisor, escaped, messages, process, property};

/// Gives a folder whose `packages` is laid out as NuGet's cache. Nothing of the package or the
/// repository is run. With no version, the newest stable one is taken.
pub fn restore_package(
    sdk: &Sdk,
    solution_folder: &Path,
    name: &str,
    version: Option<&str>,
    supervisor: &Supervisor,
) -> Result<TempDir, DotnetError> {
    let folder = process::scratch()?;
    let sdk = sdk.in_folder(folder.path(), "{}")?;
    let sdk_version = sdk.version(supervisor)?;
    let item = match version {
        Some(version) => format!(
            r#"<PackageDownload Include="{}" Version="[{}]" />"#,
            escaped(name),
            escaped(version)
        ),
        None => format!(
            r#"<PackageReference Include="{}" Version="*" ExcludeAssets="all" />"#,
            escaped(name)
        ),
    };
    let framework = format!(
        "<TargetFramework>net{}.0</TargetFramework>",
        sdk_version.split('.').next().unwrap_or_default()
    );
    let project = folder.path().join("Restore.csproj");
    std::fs::write(
        &project,
        format!(
            "<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup>{framework}</PropertyGroup>\
             <ItemGroup>{item}</ItemGroup></Project>"
        ),
    )?;
    let mut command = sdk.command();
    command.arg("restore").arg(&project).arg("--packages").arg(folder.path().join("packages"));
    command.arg(property("RestoreRootConfigDirectory", &solution_folder.display().to_string()));
    command.args(
        [
            "NuGetAudit",
            "ImportDirectoryBuildProps",
            "ImportDirectoryBuildTargets",
            "ImportDirectoryPackagesProps",
        ]
        .map(|name| property(name, "false")),
    );
    let (ending, output) = supervisor.run(&format!("Restoring {name}"), command)?;
    if folder.path().join("packages").join(name.to_lowercase()).is_dir() {
        return Ok(folder);
    }
    let error = messages::parse(&output).into_iter().find(|message| message.severity == "error");
    let cause = error.map_or_else(
        || {
            if ending == Ending::TimedOut { "it took too long" } else { "it gave no reason" }
                .to_owned()
        },
        |it| format!("{} {}", it.code, it.text),
    );
    let message = format!(
        "{name} is neither in the solution nor in the package cache, and a restore failed: {cause}"
    );
    Err(DotnetError {
        code: "package_not_found",
        message,
        hint: "Give the exact name of a package or assembly, or the path of a .dll.",
    })
}
