//! A .NET 10 SDK with the reference packs of .NET 8, 9 and 10, installed from conda-forge into the
//! cache.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::files;

pub const NETCORE_PACK: &str = "Microsoft.NETCore.App.Ref";
pub const ASPNETCORE_PACK: &str = "Microsoft.AspNetCore.App.Ref";
pub const NETSTANDARD_PACK: &str = "NETStandard.Library.Ref";

pub struct Sdk {
    /// What `DOTNET_ROOT` names.
    pub root: PathBuf,
}

impl Sdk {
    /// Installs the SDK on first use.
    pub fn get() -> Result<Self> {
        let home = files::cache()?.join("dotnet-conda");
        let sdk = Self::of_release(&home, 10);
        let ready = home.join("ready");
        let _installing = files::lock(&home)?;
        if !ready.exists() {
            eprintln!("Installing the .NET SDK into {}", home.display());
            sdk.install(&home)?;
            files::write(&ready, "")?;
        }
        Ok(sdk)
    }

    fn of_release(home: &Path, major: u32) -> Self {
        Self { root: home.join(format!("{major}/lib/dotnet")) }
    }

    fn install(&self, home: &Path) -> Result<()> {
        conda_create(&home.join("10"), &["dotnet-sdk=10", "dotnet-aspnetcore=10"])?;
        let bundled =
            files::read_text(&self.tools()?.join("Microsoft.NETCoreSdk.BundledVersions.props"))?;
        let packs = self.root.join("packs");
        for major in [8, 9] {
            conda_create(&home.join(major.to_string()), &[&format!("dotnet-sdk={major}")])?;
            // The SDK asks for one exact patch of each older pack; the patches of a release share
            // their API.
            let patch = wanted_patch(&bundled, major)
                .with_context(|| format!("the SDK cannot target .NET {major}"))?;
            for pack in [NETCORE_PACK, ASPNETCORE_PACK] {
                let installed = Self::of_release(home, major).pack(pack, major)?;
                files::copy_tree(&installed, &packs.join(pack).join(patch))?;
            }
        }
        let standard = Self::of_release(home, 9).root.join("packs").join(NETSTANDARD_PACK);
        files::copy_tree(&standard, &packs.join(NETSTANDARD_PACK))
    }

    /// The folder of MSBuild and the compilers.
    pub fn tools(&self) -> Result<PathBuf> {
        release_in(&self.root.join("sdk"), 10)
    }

    pub fn pack(&self, name: &str, major: u32) -> Result<PathBuf> {
        release_in(&self.root.join("packs").join(name), major)
    }

    pub fn dotnet(&self) -> Result<Command> {
        self.command(self.root.join("dotnet"))
    }

    /// A program that finds this SDK, set to leave no server behind and to fetch no MSBuild SDK.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Result<Command> {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(
            std::iter::once(self.root.clone()).chain(std::env::split_paths(&inherited)),
        )?;
        let mut command = Command::new(program);
        command
            .env("DOTNET_ROOT", &self.root)
            .env("PATH", path)
            .env("UseSharedCompilation", "false");
        for switch in [
            "DOTNET_CLI_TELEMETRY_OPTOUT",
            "DOTNET_NOLOGO",
            "MSBUILDDISABLENODEREUSE",
            "MSBUILDDISABLENUGETSDKRESOLVER",
        ] {
            command.env(switch, "1");
        }
        // Without cultures the SDK needs no ICU library. Real solutions need them, so the caller
        // may say otherwise.
        let invariant = "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT";
        command.env(invariant, std::env::var_os(invariant).unwrap_or_else(|| "1".into()));
        Ok(command)
    }
}

/// The subfolder named after a version of this major release.
fn release_in(folder: &Path, major: u32) -> Result<PathBuf> {
    let prefix = format!("{major}.");
    let found =
        files::list(folder)?.into_iter().rfind(|path| files::name(path).starts_with(&prefix));
    found.with_context(|| format!("{} has no version {major}", folder.display()))
}

fn wanted_patch(bundled_versions: &str, major: u32) -> Option<&str> {
    let mut versions = bundled_versions
        .split("TargetingPackVersion=\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next());
    versions.find(|version| version.starts_with(&format!("{major}.")))
}

fn conda_create(prefix: &Path, packages: &[&str]) -> Result<()> {
    let mut command = Command::new("micromamba");
    command
        .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .args(packages);
    match command.stdout(std::io::stderr()).status() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            bail!(
                "micromamba is not on PATH; it is needed to install the .NET SDK from conda-forge"
            )
        }
        status => {
            ensure!(status?.success(), "micromamba could not install {}", packages.join(" and "))
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_wanted_patch_is_the_first_of_its_release() {
        let props = r#"<A TargetingPackVersion="10.0.0"/><A TargetingPackVersion="9.0.11"/><B TargetingPackVersion="9.0.2"/>"#;
        assert_eq!(super::wanted_patch(props, 9), Some("9.0.11"));
        assert_eq!(super::wanted_patch(props, 1), None);
    }
}
