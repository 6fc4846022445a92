//! A compilation's packages: from its restore while that still fits the project, and else from the cache.

use std::path::PathBuf;

use sharpsight_vfs::path;

use super::Linker;
use super::graph::Reach;
use super::projects::Target;
use crate::context::Problem;
use crate::msbuild::PackageImports;
use crate::nuget::{self, Resolved};

pub struct Packages {
    /// Transitive ones first, so that a direct package's build files have the last word.
    pub resolved: Vec<Resolved>,
    pub is_restored: bool,
    pub caches: Vec<PathBuf>,
    /// The extern aliases of direct packages, by name.
    pub aliases: Vec<(String, Vec<String>)>,
}

impl Linker<'_> {
    pub(super) fn packages(&self, target: &Target, reach: &Reach, problems: &mut Vec<Problem>) -> Packages {
        let caches = nuget::package_folders(&target.evaluation);
        let restored =
            target.needs.uses_package_graph.then(|| self.restored(target, reach, &caches, problems)).flatten();
        let is_restored = restored.is_some();
        let from_cache =
            || nuget::resolve(&self.cache, &caches, &target.framework, &reach.declarers, &target.needs.pins, problems);
        let mut resolved = restored.unwrap_or_else(from_cache);
        resolved.retain(|each| !nuget::is_platform_package(&each.package.name));
        resolved.sort_by_cached_key(|each| (each.package.is_direct, each.package.name.to_lowercase()));
        let aliased = target.needs.packages.iter().filter(|need| !need.aliases.is_empty());
        Packages {
            resolved,
            is_restored,
            caches,
            aliases: aliased.map(|need| (need.name.clone(), need.aliases.clone())).collect(),
        }
    }

    fn restored(
        &self,
        target: &Target,
        reach: &Reach,
        caches: &[PathBuf],
        problems: &mut Vec<Problem>,
    ) -> Option<Vec<Resolved>> {
        let evaluation = &target.evaluation;
        let file = if evaluation.is("ProjectAssetsFile", "") {
            evaluation.get_path("MSBuildProjectExtensionsPath").join("project.assets.json")
        } else {
            evaluation.get_path("ProjectAssetsFile")
        };
        let assets = self.assets.get(evaluation.context, &file)?.map_err(|problem| problems.push(problem)).ok()?;
        let restore = assets.restore_of(&target.alias, &target.framework)?;
        let is_pruned = |name: &str| {
            let api = self.packs.api(&target.framework, &reach.shared_frameworks, caches);
            nuget::is_platform_package(name) || self.packs.provided(&api, name).is_some()
        };
        let is_wanted = |name: &str| {
            let is_pinned =
                target.needs.pins.iter().any(|pin| pin.name.eq_ignore_ascii_case(name)) && !restore.declares(name);
            reach.is_incomplete || is_pinned || reach.declarers.iter().any(|project| project.request(name).is_some())
        };
        if let Some(name) = restore.lacks(&reach.declarers, is_pruned).or_else(|| restore.surplus(is_wanted)) {
            let message =
                format!("the last restore does not match the reference to {name}, so packages come from the cache");
            problems.push(Problem::new("restore_outdated", message));
            return None;
        }
        Some(restore.resolve(evaluation.context, caches))
    }
}

impl Packages {
    /// What the packages add to the project's evaluation, if anything.
    pub fn imports(&self, target: &Target) -> Option<PackageImports> {
        let mut imports = PackageImports::default();
        for Resolved { package, contents } in &self.resolved {
            let Some(directory) = &package.directory else { continue };
            for file in &contents.imports {
                if path::has_extension(file, "props") { &mut imports.props } else { &mut imports.targets }
                    .push(file.clone());
            }
            imports.folders.extend((!contents.imports.is_empty()).then(|| directory.clone()));
            if target
                .needs
                .packages
                .iter()
                .any(|need| need.wants_path_property && need.name.eq_ignore_ascii_case(&package.name))
            {
                imports
                    .properties
                    .push((format!("Pkg{}", package.name.replace('.', "_")), path::to_slashes(directory)));
            }
        }
        if imports.folders.is_empty() && imports.properties.is_empty() {
            return None;
        }
        imports
            .properties
            .extend(self.caches.first().map(|cache| ("NuGetPackageRoot".to_owned(), path::to_slashes(cache) + "/")));
        Some(imports)
    }
}
