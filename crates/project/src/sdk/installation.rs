//! The installed .NET, if there is one, and what `global.json` asks of it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sharpsight_vfs::path;

use crate::context::{Context, Problem};
use crate::framework::Version;

/// How to run the SDK for a solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Toolchain {
    /// The machine's `dotnet`, which may be a script or a shim. No file of the repository has a say
    /// in it.
    pub program: Option<PathBuf>,
    /// The text of a `global.json` that asks for the same version as the solution's, and names no
    /// folder.
    pub pin: Option<String>,
    /// The version of the SDK that `sdk.paths` in `global.json` leads to, if that is not one of the
    /// machine's.
    pub local_version: Option<String>,
}

#[derive(Debug, Default)]
pub struct Installation {
    /// The folder that holds `sdk` and `packs`.
    pub root: Option<PathBuf>,
    /// The installed SDKs, oldest first.
    sdks: Vec<String>,
    /// MSBuild's own folder. With no SDK it does not exist, and only tells MSBuild's imports from
    /// the user's.
    pub toolset: PathBuf,
    pub toolchain: Toolchain,
}

impl Installation {
    pub fn find(context: &Context) -> Installation {
        let (root, toolchain) =
            if context.options.no_sdk { Default::default() } else { choose(context) };
        let sdks = root.as_ref().map(|root| sdks_in(context, root)).unwrap_or_default();
        let toolset = match (&root, sdks.last()) {
            (Some(root), Some(newest)) => root.join("sdk").join(newest),
            // Deep enough for a project to climb out of it with `..`, as F#'s old imports do.
            _ => context
                .directory
                .ancestors()
                .last()
                .unwrap_or(Path::new("/"))
                .join("no-sdk")
                .join("msbuild"),
        };
        Installation { root, sdks, toolset, toolchain }
    }

    pub fn sdk_version(&self) -> &str {
        self.sdks.last().map_or("10.0.100", String::as_str)
    }
}

/// The folder to read reference packs from, and how to run the SDK.
fn choose(context: &Context) -> (Option<PathBuf>, Toolchain) {
    let (root, program) = find_on_machine(context);
    let json = global_json(context, &context.directory).and_then(Result::ok).unwrap_or_default();
    let mut settings = json["sdk"].as_object().cloned().unwrap_or_default();
    settings.remove("paths");
    let pin = (!settings.is_empty()).then(|| json!({"sdk": settings}).to_string());
    let (local_root, local_version) = find_in_paths(context, &json["sdk"], root.as_deref()).unzip();
    (local_root.or(root), Toolchain { program, pin, local_version })
}

/// The first folder with SDKs, and the first `dotnet` that may have one: in `DOTNET_ROOT`, on
/// `PATH`, or in the usual folders.
fn find_on_machine(context: &Context) -> (Option<PathBuf>, Option<PathBuf>) {
    let vfs = context.vfs;
    let name = format!("dotnet{}", std::env::consts::EXE_SUFFIX);
    let on_path = context.variable("path").into_iter().flat_map(std::env::split_paths);
    let usual = context.home().into_iter().flat_map(|home| {
        let shared = [
            "C:/Program Files/dotnet",
            "/usr/share/dotnet",
            "/usr/lib/dotnet",
            "/usr/local/share/dotnet",
        ];
        shared.map(PathBuf::from).into_iter().chain([home.join(".dotnet")])
    });
    let named = context.variable("dotnet_root").map(PathBuf::from);
    let (mut wrapper, mut bare_host) = (None, None);
    for folder in
        named.clone().into_iter().chain(on_path).chain(usual).filter(|folder| folder.is_absolute())
    {
        let file = Some(folder.join(&name)).filter(|file| vfs.is_file(file));
        let real = file.as_ref().and_then(|file| vfs.real_path(file));
        let root = match real.as_deref().and_then(Path::parent) {
            Some(behind_link)
                if named.as_ref() != Some(&folder) || !vfs.is_dir(&folder.join("sdk")) =>
            {
                behind_link
            }
            None if named.as_ref() != Some(&folder) => continue,
            _ => &folder,
        };
        if vfs.is_dir(&root.join("sdk")) {
            let program = Some(root.join(&name)).filter(|file| vfs.is_file(file));
            return (Some(root.to_owned()), wrapper.or(program));
        } else if vfs.is_dir(&root.join("host")) {
            // It has only runtimes, though `sdk.paths` may lead it to an SDK.
            bare_host = bare_host.or(real);
        } else {
            // A shim tells what to run by the name that it was started under, so its link is not
            // followed.
            wrapper = wrapper.or(file);
        }
    }
    (None, wrapper.or(bare_host))
}

/// The first folder of `sdk.paths` with an SDK that will do, and that SDK's version. `None` if it
/// is the machine's.
fn find_in_paths(
    context: &Context,
    settings: &Value,
    machine: Option<&Path>,
) -> Option<(PathBuf, String)> {
    let file = context.file_above(&context.directory, "global.json")?;
    let best_in = |root: &Path| {
        let version =
            sdks_in(context, root).into_iter().rfind(|version| satisfies(version, settings))?;
        Some((root.to_owned(), version))
    };
    for written in settings["paths"].as_array()?.iter().filter_map(Value::as_str) {
        if written == "$host$" {
            if machine.and_then(best_in).is_some() {
                return None;
            }
        } else if let Some(found) = best_in(&path::join(file.parent()?, written)) {
            return Some(found);
        }
    }
    None
}

/// Oldest first.
fn sdks_in(context: &Context, root: &Path) -> Vec<String> {
    let listed = context.vfs.list(&root.join("sdk")).unwrap_or_default();
    let mut sdks: Vec<_> = listed
        .iter()
        .map(|entry| entry.name.clone())
        .filter(|name| Version::parse(name).is_some())
        .collect();
    sdks.sort_by_key(|name| Version::parse(name));
    sdks
}

/// Whether an SDK is one that the `sdk` section of a `global.json` allows.
fn satisfies(installed: &str, settings: &Value) -> bool {
    // Major, minor, feature band and patch: a policy says how many of them must be equal.
    let parts = |Version([major, minor, patch, _])| [major, minor, patch / 100, patch % 100];
    let Some(wanted) = settings["version"].as_str().and_then(Version::parse).map(parts) else {
        return true;
    };
    let policy = settings["rollForward"].as_str().unwrap_or("patch").to_ascii_lowercase();
    let levels = ["major", "minor", "feature", "patch", "disable"];
    let fixed = levels.iter().position(|level| policy.ends_with(level)).unwrap_or(3);
    Version::parse(installed)
        .map(parts)
        .is_some_and(|sdk| sdk >= wanted && sdk[..fixed] == wanted[..fixed])
}

fn global_json(context: &Context, directory: &Path) -> Option<Result<Value, Problem>> {
    let path = context.file_above(directory, "global.json")?;
    let parsed = crate::json::parse(&context.vfs.read_text(&path).ok()?.text);
    Some(parsed.map_err(|cause| {
        Problem::new("invalid_json", format!("{} is not valid: {cause}", context.show(&path)))
    }))
}

/// The version that `global.json` gives to an MSBuild SDK.
pub fn pinned_sdk_version(context: &Context, directory: &Path, name: &str) -> Option<String> {
    let json = global_json(context, directory)?.ok()?;
    let (_, version) =
        json["msbuild-sdks"].as_object()?.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
    Some(version.as_str()?.to_owned())
}

/// Whether the solution's `global.json` puts `dotnet test` in its Microsoft.Testing.Platform mode.
pub fn selects_testing_platform(context: &Context) -> bool {
    let json = global_json(context, &context.directory).and_then(Result::ok).unwrap_or_default();
    json["test"]["runner"]
        .as_str()
        .is_some_and(|runner| runner.eq_ignore_ascii_case("Microsoft.Testing.Platform"))
}

/// The problem with the solution's `global.json`, if no installed SDK satisfies it.
pub fn check_pin(context: &Context) -> Option<Problem> {
    let json = match global_json(context, &context.directory)? {
        Ok(json) => json,
        Err(problem) => return Some(problem),
    };
    let written = json["sdk"]["version"].as_str()?;
    Version::parse(written)?;
    let Installation { root, sdks, toolchain, .. } = &context.installation;
    // Only a wrapper itself knows which SDKs it has.
    let is_unknown = root.is_none() && toolchain.program.is_some();
    let message = format!(
        "global.json asks for the .NET SDK {written}, which is not installed; only builds and \
         tests need it"
    );
    (!is_unknown && !sdks.iter().any(|sdk| satisfies(sdk, &json["sdk"])))
        .then(|| Problem::new("sdk_pin_not_installed", message))
}
