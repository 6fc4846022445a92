//! The installed .NET, if there is one, and what `global.json` asks of it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::context::{Context, Problem};
use crate::framework::Version;

#[derive(Debug, Default)]
pub struct Installation {
    /// The folder that holds `dotnet`.
    pub root: Option<PathBuf>,
    /// The installed SDKs, oldest first.
    sdks: Vec<String>,
    /// MSBuild's own folder. With no SDK it does not exist, and only tells MSBuild's imports from the user's.
    pub toolset: PathBuf,
}

impl Installation {
    pub fn find(context: &Context) -> Installation {
        let vfs = context.vfs;
        let program = format!("dotnet{}", std::env::consts::EXE_SUFFIX);
        let on_path =
            context.variable("path").into_iter().flat_map(std::env::split_paths).map(|folder| folder.join(&program));
        let on_path = on_path.filter(|file| file.is_absolute() && vfs.is_file(file));
        let on_path = on_path.filter_map(|file| Some(vfs.real_path(&file)?.parent()?.to_owned()));
        let usual = context.home().into_iter().flat_map(|home| {
            let shared = ["C:/Program Files/dotnet", "/usr/share/dotnet", "/usr/lib/dotnet", "/usr/local/share/dotnet"];
            shared.map(PathBuf::from).into_iter().chain([home.join(".dotnet")])
        });
        let mut candidates = context.variable("dotnet_root").map(PathBuf::from).into_iter().chain(on_path).chain(usual);
        let root = if context.options.no_sdk {
            None
        } else {
            candidates.find(|root| root.is_absolute() && vfs.is_dir(&root.join("sdk")))
        };
        let listed = root.as_ref().and_then(|root| vfs.list(&root.join("sdk"))).unwrap_or_default();
        let mut sdks: Vec<_> =
            listed.iter().map(|entry| entry.name.clone()).filter(|name| Version::parse(name).is_some()).collect();
        sdks.sort_by_key(|name| Version::parse(name));
        let toolset = match (&root, sdks.last()) {
            (Some(root), Some(newest)) => root.join("sdk").join(newest),
            // Deep enough for a project to climb out of it with `..`, as F#'s old imports do.
            _ => context.directory.ancestors().last().unwrap_or(Path::new("/")).join("no-sdk").join("msbuild"),
        };
        Installation { root, sdks, toolset }
    }

    pub fn sdk_version(&self) -> &str {
        self.sdks.last().map_or("10.0.100", String::as_str)
    }
}

fn global_json(context: &Context, directory: &Path) -> Option<Result<Value, Problem>> {
    let path = context.file_above(directory, "global.json")?;
    let parsed = crate::json::parse(&context.vfs.read_text(&path).ok()?.text);
    Some(parsed.map_err(|cause| Problem::new("invalid_json", format!("{} is not valid: {cause}", context.show(&path)))))
}

/// The version that `global.json` gives to an MSBuild SDK.
pub fn pinned_sdk_version(context: &Context, directory: &Path, name: &str) -> Option<String> {
    let json = global_json(context, directory)?.ok()?;
    let (_, version) = json["msbuild-sdks"].as_object()?.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
    Some(version.as_str()?.to_owned())
}

/// Whether the solution's `global.json` puts `dotnet test` in its Microsoft.Testing.Platform mode.
pub fn selects_testing_platform(context: &Context) -> bool {
    let json = global_json(context, &context.directory).and_then(Result::ok).unwrap_or_default();
    json["test"]["runner"].as_str().is_some_and(|runner| runner.eq_ignore_ascii_case("Microsoft.Testing.Platform"))
}

/// The problem with the solution's `global.json`, if no installed SDK satisfies it.
pub fn check_pin(context: &Context) -> Option<Problem> {
    let json = match global_json(context, &context.directory)? {
        Ok(json) => json,
        Err(problem) => return Some(problem),
    };
    let written = json["sdk"]["version"].as_str()?;
    let policy = json["sdk"]["rollForward"].as_str().unwrap_or("patch").to_ascii_lowercase();
    // Major, minor, feature band and patch: a policy says how many of them must be equal.
    let parts = |Version([major, minor, patch, _])| [major, minor, patch / 100, patch % 100];
    let levels = ["major", "minor", "feature", "patch", "disable"];
    let fixed = levels.iter().position(|level| policy.ends_with(level)).unwrap_or(3);
    let wanted = parts(Version::parse(written)?);
    let mut installed = context.installation.sdks.iter().filter_map(|sdk| Version::parse(sdk)).map(parts);
    let message =
        format!("global.json asks for the .NET SDK {written}, which is not installed; only builds and tests need it");
    (!installed.any(|sdk| sdk >= wanted && sdk[..fixed] == wanted[..fixed]))
        .then(|| Problem::new("sdk_pin_not_installed", message))
}
