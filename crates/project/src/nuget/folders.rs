//! Where packages are kept on this machine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_vfs::path;

use crate::context::Context;
use crate::msbuild::{Evaluation, split_list};
use crate::response_file::expand_variables;
use crate::xml::Element;

/// The project's package cache, then its fallback folders.
pub fn package_folders(evaluation: &Evaluation) -> Vec<PathBuf> {
    let (context, directory) = (evaluation.context, evaluation.directory());
    let named = |property: &str| {
        split_list(&evaluation.get(property))
            .map(|each| path::join(directory, each))
            .collect::<Vec<_>>()
    };
    let cache = ["RestorePackagesPath", "NUGET_PACKAGES"].into_iter().flat_map(named).next();
    let configurations = configurations(context, directory);
    let cache = cache.or_else(|| configured_cache(context, &configurations));
    let mut fallbacks = named("RestoreFallbackFolders");
    if fallbacks.is_empty() {
        fallbacks = named("NUGET_FALLBACK_PACKAGES");
    }
    if fallbacks.is_empty() {
        for configuration in &configurations {
            fallbacks.extend_from_slice(&configuration.fallbacks);
            if configuration.clears_fallbacks {
                break;
            }
        }
    }
    cache
        .into_iter()
        .chain(fallbacks)
        .chain(named("RestoreAdditionalProjectFallbackFolders"))
        .collect()
}

pub fn usual_cache(context: &Context, directory: &Path) -> Option<PathBuf> {
    configured_cache(context, &configurations(context, directory))
}

fn configured_cache(
    context: &Context,
    configurations: &[Arc<ConfiguredFolders>],
) -> Option<PathBuf> {
    let configured = configurations.iter().find_map(|configuration| configuration.cache.clone());
    configured.or_else(|| Some(user_folder(context)?.join("packages")))
}

fn user_folder(context: &Context) -> Option<PathBuf> {
    Some(
        context
            .variable("dotnet_cli_home")
            .map(Path::new)
            .or_else(|| context.home())?
            .join(".nuget"),
    )
}

/// What one `nuget.config` says of folders.
#[derive(Default)]
pub struct ConfiguredFolders {
    cache: Option<PathBuf>,
    fallbacks: Vec<PathBuf>,
    /// Whether the fallback folders of the files above it do not count.
    clears_fallbacks: bool,
}

/// Each `nuget.config` that applies, nearest first, and the user's last.
fn configurations(context: &Context, directory: &Path) -> Vec<Arc<ConfiguredFolders>> {
    let above = |start: &Path| {
        let found = ["nuget.config", "NuGet.config", "NuGet.Config"]
            .map(|name| context.file_above(start, name));
        found.into_iter().flatten().max_by_key(|file| file.components().count())
    };
    let nearest = std::iter::successors(above(directory), |file| above(file.parent()?.parent()?));
    let user = context.variable("appdata").map(PathBuf::from).or_else(|| user_folder(context));
    let files = nearest.chain(user.map(|folder| folder.join("NuGet").join("NuGet.Config")));
    let read = |file: &Path| Arc::new(read_configuration(context, file).unwrap_or_default());
    files.map(|file| context.configured_folders.get(file.clone(), || read(&file))).collect()
}

fn read_configuration(context: &Context, file: &Path) -> Option<ConfiguredFolders> {
    let (root, base) =
        (Element::parse(&context.vfs.read_text(file).ok()?.text).ok()?, file.parent()?);
    let folder = |setting: &Element| {
        path::join(
            base,
            &expand_variables(setting.attribute("value"), |name| context.options.variable(name)),
        )
    };
    let mut settings = root.select(&["config", "add"]).into_iter();
    let cache = settings
        .rfind(|setting| setting.attribute("key").eq_ignore_ascii_case("globalPackagesFolder"));
    let mut found = ConfiguredFolders { cache: cache.map(folder), ..ConfiguredFolders::default() };
    for entry in root.children_named("fallbackPackageFolders").flat_map(|section| &section.children)
    {
        if entry.name.eq_ignore_ascii_case("clear") {
            found.fallbacks.clear();
            found.clears_fallbacks = true;
        } else {
            found.fallbacks.push(folder(entry));
        }
    }
    Some(found)
}

/// A folder that a restore recorded, as this machine reaches it: WSL mounts `C:\` at `/mnt/c`.
pub fn on_this_machine(recorded: &str) -> PathBuf {
    match recorded.split_once(':') {
        Some((drive, rest)) if !cfg!(windows) && path::has_drive(recorded) => {
            path::join(Path::new("/mnt"), &format!("{}{rest}", drive.to_ascii_lowercase()))
        }
        _ => path::join(Path::new("/"), recorded),
    }
}
