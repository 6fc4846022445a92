//! Looks into the package cache for a package that no project need refer to.

use std::path::{Path, PathBuf};

use sharpsight_vfs::{Vfs, path};

use super::version::PackageVersion;
use super::{folders, is_assembly};
use crate::LoadOptions;
use crate::context::Context;
use crate::framework::{Family, Framework};

/// The cache that a project in `directory` would use.
pub fn package_cache(files: &Vfs, options: &LoadOptions, directory: &Path) -> Option<PathBuf> {
    let context = Context::new(files, options, directory);
    let named = context
        .variable("nuget_packages")
        .filter(|it| !it.is_empty())
        .map(|it| path::join(directory, it));
    named.or_else(|| folders::usual_cache(&context, directory))
}

fn names(files: &Vfs, folder: &Path) -> Vec<String> {
    files.list(folder).unwrap_or_default().iter().map(|entry| entry.name.clone()).collect()
}

/// The folders that are named for a version, or for that one: prereleases first, and the newest
/// last.
pub fn versions_in(files: &Vfs, folder: &Path, only: Option<&str>) -> Vec<String> {
    let mut versions: Vec<_> = names(files, folder)
        .into_iter()
        .filter_map(|name| Some((!name.contains('-'), PackageVersion::parse(&name)?, name)))
        .collect();
    versions.retain(|(_, version, _)| {
        only.is_none_or(|only| PackageVersion::parse(only).as_ref() == Some(version))
    });
    versions.sort();
    versions.into_iter().map(|(.., name)| name).collect()
}

/// A package's assemblies by framework, from `ref` where it has that and the code is not needed, or
/// else from `lib`.
pub fn asset_groups(files: &Vfs, package: &Path, needs_code: bool) -> Vec<(String, Vec<PathBuf>)> {
    let assemblies = |folder: &Path| {
        names(files, folder)
            .iter()
            .map(|name| folder.join(name))
            .filter(|file| is_assembly(file))
            .collect::<Vec<_>>()
    };
    let mut groups = std::collections::BTreeMap::new();
    for kind in if needs_code { ["ref", "lib"] } else { ["lib", "ref"] } {
        let top = package.join(kind);
        let found = names(files, &top)
            .into_iter()
            .map(|name| (name.clone(), assemblies(&top.join(name))))
            .chain([("net".to_owned(), assemblies(&top))]);
        groups.extend(found.filter(|(_, files)| !files.is_empty()));
    }
    groups.into_iter().collect()
}

/// The position of the framework that NuGet would choose for `wanted`; with none, of the most
/// modern.
pub fn nearest_framework(wanted: Option<&str>, names: &[String]) -> Option<usize> {
    let frameworks: Vec<_> = names.iter().map(|name| Framework::parse(name)).collect();
    match wanted {
        Some(wanted) => Framework::parse(wanted).nearest_or_fallback(frameworks.iter().zip(0..)),
        None => (0..names.len()).max_by_key(|&it| {
            (
                frameworks[it].family == Family::Core,
                frameworks[it].family == Family::Standard,
                frameworks[it].platform.is_empty(),
                frameworks[it].version,
            )
        }),
    }
}
