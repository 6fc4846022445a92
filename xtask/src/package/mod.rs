//! Packs a binary for NuGet and npm. Each gets one package for the binary's platform, and one that
//! points at those of all platforms. The wheel is made by maturin, from `pyproject.toml`.

mod npm;
mod nuget;

use std::path::Path;

use anyhow::{Context, Result};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const DESCRIPTION: &str = "Compiler-exact answers about C# code, over MCP and on the command line";

struct Platform {
    /// .NET's runtime identifier.
    name: &'static str,
    /// Node's `process.platform` and `process.arch`.
    os: &'static str,
    cpu: &'static str,
}

/// The Linux binaries of a release are static, so they serve musl and any glibc.
const PLATFORMS: [Platform; 6] = [
    Platform { name: "linux-x64", os: "linux", cpu: "x64" },
    Platform { name: "linux-arm64", os: "linux", cpu: "arm64" },
    Platform { name: "osx-arm64", os: "darwin", cpu: "arm64" },
    Platform { name: "osx-x64", os: "darwin", cpu: "x64" },
    Platform { name: "win-x64", os: "win32", cpu: "x64" },
    Platform { name: "win-arm64", os: "win32", cpu: "arm64" },
];

impl Platform {
    fn program(&self) -> &'static str {
        if self.os == "win32" { "sharpsight.exe" } else { "sharpsight" }
    }
}

/// Writes the `.nupkg` files into `folder`, and the folders that `npm pack` takes into its `npm`.
pub fn pack(binary: &Path, platform: &str, folder: &Path) -> Result<()> {
    let names = || PLATFORMS.map(|it| it.name).join(", ");
    let found = PLATFORMS.iter().find(|it| it.name == platform);
    let platform = found.with_context(|| format!("the platform is one of {}", names()))?;
    nuget::pack(binary, platform, folder)?;
    npm::pack(binary, platform, &folder.join("npm"))
}

fn repository_file(name: &str) -> Result<Vec<u8>> {
    crate::files::read(&crate::files::repository().join(name))
}
