//! Where packages are kept on this machine.

use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use crate::context::Context;
use crate::msbuild::{Evaluation, split_list};
use crate::xml::Element;

/// The project's package cache, then its fallback folders.
pub fn package_folders(evaluation: &Evaluation) -> Vec<PathBuf> {
    let (context, directory) = (evaluation.context, evaluation.directory());
    let named = |property: &str| {
        split_list(&evaluation.get(property)).map(|each| path::join(directory, each)).collect::<Vec<_>>()
    };
    let cache = ["RestorePackagesPath", "NUGET_PACKAGES"].into_iter().flat_map(named).next();
    let cache = cache.or_else(|| usual_cache(context, directory));
    let fallbacks = ["RestoreFallbackFolders", "RestoreAdditionalProjectFallbackFolders", "NUGET_FALLBACK_PACKAGES"];
    cache.into_iter().chain(fallbacks.into_iter().flat_map(named)).collect()
}

pub fn usual_cache(context: &Context, directory: &Path) -> Option<PathBuf> {
    configured_cache(context, directory).or_else(|| Some(context.home()?.join(".nuget").join("packages")))
}

/// `globalPackagesFolder` from the nearest `nuget.config` that sets it, or from the user's.
fn configured_cache(context: &Context, directory: &Path) -> Option<PathBuf> {
    let above = |start: &Path| {
        let found = ["nuget.config", "NuGet.config", "NuGet.Config"].map(|name| context.file_above(start, name));
        found.into_iter().flatten().max_by_key(|file| file.components().count())
    };
    let nearest = std::iter::successors(above(directory), |file| above(file.parent()?.parent()?));
    let user = context.variable("appdata").map(PathBuf::from).or_else(|| Some(context.home()?.join(".nuget")));
    nearest.chain(user.map(|folder| folder.join("NuGet").join("NuGet.Config"))).find_map(|file| {
        context.configured_caches.get(file.clone(), || {
            let root = Element::parse(&context.vfs.read_text(&file).ok()?.text).ok()?;
            let mut settings = root.select(&["config", "add"]).into_iter();
            let setting =
                settings.rfind(|setting| setting.attribute("key").eq_ignore_ascii_case("globalPackagesFolder"))?;
            Some(path::join(file.parent()?, &expand_variables(context, setting.attribute("value"))))
        })
    })
}

fn expand_variables(context: &Context, text: &str) -> String {
    let parts = text.split('%').enumerate();
    parts
        .map(|(at, part)| if at % 2 == 0 { part } else { context.variable(&part.to_ascii_lowercase()).unwrap_or(part) })
        .collect()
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
