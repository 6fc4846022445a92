//! MSBuild SDKs. Those of .NET are built in, so that nothing need be installed; any other is
//! imported from the package cache.

mod defaults;
mod defines;
mod installation;
mod packs;
mod platforms;
mod stand_ins;

use std::path::{Path, PathBuf};

pub use defaults::{framework_of, set_toolset_properties};
pub use defines::{defines, language_version};
pub use installation::{Installation, Toolchain, check_pin, selects_testing_platform};
pub use packs::{FrameworkApi, Packs};
use sharpsight_vfs::path;

use crate::context::{Context, Problem};
use crate::msbuild::{Evaluation, split_list};
use crate::nuget;
use crate::xml::Element;

/// How far an evaluation has come through the built-in files.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub names: Vec<String>,
    /// Whether it is an SDK-style project.
    pub has_props: bool,
    has_targets: bool,
    has_common_props: bool,
    has_common_targets: bool,
    /// Whether an SDK may add packages that are not seen: it is missing, or does so in a target.
    pub is_incomplete: bool,
    /// Folders of packages whose build files are imported.
    pub package_folders: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Reference {
    name: String,
    version: String,
}

impl Reference {
    pub fn new(name: &str, version: &str) -> Reference {
        let (name, version) = name.split_once('/').unwrap_or((name, version));
        Reference {
            name: name.trim().to_owned(),
            version: version.trim().trim_start_matches("min=").to_owned(),
        }
    }

    /// The SDKs that a file names in its `Sdk` attribute and elements.
    pub fn all_in(root: &Element) -> Vec<Reference> {
        let elements = root
            .children_named("Sdk")
            .map(|sdk| Reference::new(sdk.attribute("Name"), sdk.attribute("Version")));
        split_list(root.attribute("Sdk"))
            .map(|name| Reference::new(name, ""))
            .chain(elements)
            .collect()
    }

    /// What follows `Microsoft.NET.Sdk` in the name of a built-in SDK, in lower case.
    fn flavour(&self) -> Option<String> {
        let name = self.name.to_ascii_lowercase();
        let flavour = name.strip_prefix("microsoft.net.sdk")?;
        let known = [
            "",
            ".web",
            ".razor",
            ".worker",
            ".windowsdesktop",
            ".blazorwebassembly",
            ".webassembly",
            ".publish",
            ".staticwebassets",
        ];
        known.contains(&flavour).then(|| flavour.to_owned())
    }
}

/// Imports `file` of an SDK. `siblings` are the SDKs that the same project names.
pub fn import(
    evaluation: &mut Evaluation,
    reference: &Reference,
    siblings: &[Reference],
    file: &str,
) {
    let is_first_mention = !evaluation.sdk.names.contains(&reference.name);
    if is_first_mention {
        evaluation.sdk.names.push(reference.name.clone());
    }
    let is_props = file.eq_ignore_ascii_case("Sdk.props");
    let import_base = |evaluation: &mut Evaluation, flavour: &str| {
        if is_props {
            defaults::sdk_props(evaluation, flavour);
        } else if file.eq_ignore_ascii_case("Sdk.targets") {
            defaults::sdk_targets(evaluation);
        }
    };
    if let Some(flavour) = reference.flavour() {
        return import_base(evaluation, &flavour);
    }
    let context = evaluation.context;
    let pinned =
        || installation::pinned_sdk_version(context, evaluation.directory(), &reference.name);
    let version = Some(reference.version.clone())
        .filter(|version| !version.is_empty())
        .or_else(pinned)
        .unwrap_or_default();
    let package = nuget::package_folders(evaluation)
        .iter()
        .find_map(|cache| nuget::installed(context, cache, &reference.name, &version));
    let found = package
        .as_ref()
        .and_then(|package| context.vfs.find(&path::join(&package.join("Sdk"), file)));
    if let Some(found) = &found {
        evaluation.sdk.package_folders.extend(package);
        evaluation.import_file(found);
    } else if is_first_mention {
        evaluation.sdk.is_incomplete = true;
        let name = format!("{} {version}", reference.name);
        let message = format!(
            "the MSBuild SDK {} is not installed, so what it adds may be absent; a restore \
             fetches it",
            name.trim()
        );
        evaluation.warn(Problem::new("sdk_not_found", message));
    }
    // Most SDKs wrap the base one, unless the project names that as well.
    let wraps_base = siblings.iter().all(|sibling| sibling.flavour().is_none());
    if found.is_none() && is_props {
        stand_ins::before_base(evaluation, &reference.name);
    }
    if wraps_base && (found.is_none() || !siblings.is_empty()) {
        import_base(evaluation, "");
    }
    if is_props && (found.is_none() || stand_ins::is_always_needed(&reference.name)) {
        stand_ins::after_base(evaluation, &reference.name, &version);
    }
}

/// The lower-case name of a file that belongs to MSBuild or Visual Studio.
fn toolset_file(context: &Context, path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    path.starts_with(&context.installation.toolset).then_some(name)
}

/// Whether the path is one of MSBuild's own files that evaluation stands in for.
pub fn is_built_in(context: &Context, path: &Path) -> bool {
    let prefixes =
        ["microsoft.common.", "microsoft.csharp.", "microsoft.codesharing.", "microsoft.portable."];
    toolset_file(context, path)
        .is_some_and(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
        || sdk_at(context, path).is_some()
}

/// The built-in SDK whose entry file a path such as
/// `$(MSBuildSDKsPath)/Microsoft.NET.Sdk/Sdk/Sdk.props` names.
fn sdk_at(context: &Context, path: &Path) -> Option<Reference> {
    toolset_file(context, path)
        .filter(|name| matches!(name.as_str(), "sdk.props" | "sdk.targets"))?;
    let reference = Reference::new(path.parent()?.parent()?.file_name()?.to_str()?, "");
    reference.flavour().is_some().then_some(reference)
}

/// Stands in for the import of a file of the toolset. It is false for any other path.
pub fn import_built_in(evaluation: &mut Evaluation, path: &Path) -> bool {
    let Some(name) = toolset_file(evaluation.context, path) else { return false };
    let languages = ["common.targets", "csharp.targets", "visualbasic.targets", "fsharp.targets"];
    if let Some(reference) = sdk_at(evaluation.context, path) {
        import(evaluation, &reference, &[], &name);
    } else if name == "microsoft.common.props" {
        defaults::common_props(evaluation);
    } else if languages.iter().any(|ending| name.ends_with(ending)) {
        defaults::common_targets(evaluation);
    } else if !is_built_in(evaluation.context, path) {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        evaluation.warn(Problem::new(
            "import_not_found",
            format!("{file} comes with Visual Studio or a workload, and is not imported"),
        ));
    }
    true
}

/// Completes a project whose own last import was absent or unknown.
pub fn finish(evaluation: &mut Evaluation) {
    if evaluation.sdk.has_props {
        defaults::sdk_targets(evaluation)
    } else {
        defaults::common_targets(evaluation)
    }
}
