//! The installed SDK and the configured NuGet feed, for the tests that need real packages.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::LazyLock;

use xtask::sdk::Sdk;

/// Names a `nuget.config` to restore with, in place of the machine's own.
const CONFIG_VARIABLE: &str = "PACKAGE_CONFIG";
/// If it is set, a test that cannot have its packages fails instead of being skipped.
const REQUIRE_VARIABLE: &str = "REQUIRE_PACKAGES";

const PROBE: &str = r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework><NuGetAudit>false</NuGetAudit></PropertyGroup>
  <ItemGroup><PackageReference Include="Serilog" Version="4.4.0" /></ItemGroup>
</Project>"#;

static FEED: LazyLock<Result<Feed, String>> = LazyLock::new(Feed::probe);

pub struct Feed {
    sdk_root: PathBuf,
    /// The text of the `nuget.config` that a checkout needs, if the machine's own does not serve.
    pub config: Option<Vec<u8>>,
}

impl Feed {
    /// `None`, after a line that says why, if there is no .NET 10 SDK or no feed.
    pub fn get() -> Option<&'static Self> {
        let cause = match &*FEED {
            Ok(feed) => return Some(feed),
            Err(cause) => cause,
        };
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        assert!(
            std::env::var_os(REQUIRE_VARIABLE).is_none(),
            "{test} needs real packages, and {cause}"
        );
        // The test runner hides what `eprintln!` prints for a test that passes.
        drop(writeln!(std::io::stderr(), "skipped {test}: it needs real packages, and {cause}"));
        None
    }

    pub fn sdk(&self) -> Sdk {
        Sdk { root: self.sdk_root.clone() }
    }

    fn probe() -> Result<Self, String> {
        let sdk_root = installed_sdk().ok_or("no .NET SDK is in DOTNET_ROOT or on PATH")?;
        let config = std::env::var_os(CONFIG_VARIABLE)
            .map(|file| std::fs::read(file).expect(CONFIG_VARIABLE));
        let feed = Self { sdk_root, config };
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("Probe.csproj"), PROBE).unwrap();
        if let Some(config) = &feed.config {
            std::fs::write(folder.path().join("nuget.config"), config).unwrap();
        }
        // An empty cache makes the restore ask the feed.
        let mut restore = feed.sdk().dotnet().unwrap();
        restore
            .arg("restore")
            .current_dir(folder.path())
            .env("NUGET_PACKAGES", folder.path().join("cache"));
        let is_restored =
            restore.stdout(Stdio::null()).status().is_ok_and(|status| status.success());
        if is_restored {
            Ok(feed)
        } else {
            Err("a net10.0 project does not restore from the configured feeds".into())
        }
    }
}

fn installed_sdk() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::var_os("DOTNET_ROOT")
        .map(PathBuf::from)
        .into_iter()
        .chain(std::env::split_paths(&path));
    let program = format!("dotnet{}", std::env::consts::EXE_SUFFIX);
    let programs = folders.filter_map(|folder| folder.join(&program).canonicalize().ok());
    programs
        .filter_map(|program| program.parent().map(Path::to_owned))
        .find(|root| root.join("sdk").is_dir())
}
