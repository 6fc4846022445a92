//! A compilation's packages: from its restore while that still fits the project, and else from the
//! cache.

use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use super::Linker;
use super::graph::{Node, Reach};
use super::projects::Target;
use crate::context::Problem;
use crate::framework::{Framework, Version};
use crate::msbuild::{Evaluation, PackageImports};
use crate::nuget::{self, Resolved};

#[derive(Default)]
pub struct Packages {
    /// Transitive ones first, and then by name.
    pub resolved: Vec<Resolved>,
    /// Their `.props` and `.targets` files, in the order of import.
    build_files: Vec<PathBuf>,
    pub is_restored: bool,
    /// The cache that holds them.
    root: Option<PathBuf>,
    pub caches: Vec<PathBuf>,
    /// The version of the target platform that a workload chose for the restore.
    pub platform_version: Version,
    /// The extern aliases of direct packages, by name.
    pub aliases: Vec<(String, Vec<String>)>,
}

/// A file that a restore names after the project, such as `App.csproj.nuget.g.props` for the ending
/// `g.props`.
pub fn restore_file(evaluation: &Evaluation, ending: &str) -> PathBuf {
    let name = format!("{}.nuget.{ending}", evaluation.get("MSBuildProjectFile"));
    evaluation.get_path("MSBuildProjectExtensionsPath").join(name)
}

impl Linker<'_> {
    pub(super) fn packages(
        &self,
        node: Node,
        reach: &Reach,
        problems: &mut Vec<Problem>,
    ) -> Packages {
        let target = self.graph.target(node);
        let caches = nuget::package_folders(&target.evaluation);
        let restored = target
            .needs
            .uses_package_graph
            .then(|| self.restored(node, reach, &caches, problems))
            .flatten();
        let mut packages =
            restored.unwrap_or_else(|| self.cached(target, reach, &caches, problems));
        packages.resolved.retain(|each| !nuget::is_platform_package(&each.package.name));
        packages.build_files =
            packages.resolved.iter().flat_map(|each| each.contents.imports.clone()).collect();
        if packages.is_restored {
            order_as_restored(&target.evaluation, &mut packages.build_files);
        }
        packages
            .resolved
            .sort_by_cached_key(|each| (each.package.is_direct, each.package.name.to_lowercase()));
        let aliased = target.needs.packages.iter().filter(|need| !need.aliases.is_empty());
        packages.aliases = aliased.map(|need| (need.name.clone(), need.aliases.clone())).collect();
        packages.root = packages.root.or_else(|| caches.first().cloned());
        Packages { caches, ..packages }
    }

    fn cached(
        &self,
        target: &Target,
        reach: &Reach,
        caches: &[PathBuf],
        problems: &mut Vec<Problem>,
    ) -> Packages {
        // Where a project and a package have one name, NuGet takes the project.
        let projects = reach
            .restored_with
            .iter()
            .map(|&node| self.graph.target(node).evaluation.get("PackageId"));
        let projects: Vec<_> = projects.collect();
        let wanted = nuget::Wanted {
            projects: &reach.declarers,
            pins: &target.needs.pins,
            replaced: &projects,
        };
        let resolved = nuget::resolve(&self.cache, caches, &target.framework, wanted, problems);
        Packages { resolved, ..Packages::default() }
    }

    fn restored(
        &self,
        node: Node,
        reach: &Reach,
        caches: &[PathBuf],
        problems: &mut Vec<Problem>,
    ) -> Option<Packages> {
        let Target { evaluation, framework, alias, .. } = self.graph.target(node);
        let file = if evaluation.is("ProjectAssetsFile", "") {
            evaluation.get_path("MSBuildProjectExtensionsPath").join("project.assets.json")
        } else {
            evaluation.get_path("ProjectAssetsFile")
        };
        let assets = self
            .assets
            .get(evaluation.context, &file)?
            .map_err(|problem| problems.push(problem))
            .ok()?;
        let restore = assets.restore_of(&evaluation.get("TargetFramework"), framework);
        let change = match &restore {
            Some(restore) => self.change_since(restore, node, reach),
            None => Some(format!("the framework {alias}")),
        };
        if let Some(change) = change {
            let message = format!(
                "the last restore does not match {change}, so packages come from the cache"
            );
            problems.push(Problem::new("restore_outdated", message));
            return None;
        }
        restore.map(|restore| Packages {
            resolved: restore.resolve(evaluation.context, caches),
            is_restored: true,
            root: restore.spec.cache().filter(|folder| evaluation.context.vfs.is_dir(folder)),
            platform_version: Framework::parse(restore.spec.key).platform_version,
            ..Packages::default()
        })
    }
}

/// Puts the packages' build files in the order in which the restore's own two files import them.
fn order_as_restored(evaluation: &Evaluation, files: &mut [PathBuf]) {
    if files.len() < 2 {
        return;
    }
    let read = |ending| {
        Some(evaluation.context.vfs.read_text(&restore_file(evaluation, ending)).ok()?.text)
    };
    let text: String = ["g.props", "g.targets"].into_iter().filter_map(read).collect();
    let text = text.to_ascii_lowercase().replace('\\', "/");
    // A project with several frameworks has a group of imports for each.
    let condition = format!(
        "'$(targetframework)' == '{}'",
        evaluation.get("TargetFramework").to_ascii_lowercase()
    );
    let is_own =
        |group: &&str| group.contains(&condition) || !group.contains("'$(targetframework)'");
    let imports: String = text.split("<importgroup").filter(is_own).collect();
    // The last two parts of a path, such as `/build/pen.props`, are the same on every machine.
    let position = |file: &PathBuf| {
        let above = file.ancestors().nth(2).unwrap_or(Path::new(""));
        imports.find(&format!("/{}", path::relative(above, file).to_ascii_lowercase()))
    };
    files.sort_by_cached_key(position);
}

impl Packages {
    /// What a restore adds to the project's evaluation, if anything.
    pub fn imports(&self, target: &Target) -> Option<PackageImports> {
        if self.resolved.is_empty() && !self.is_restored {
            return None;
        }
        let (props, targets) =
            self.build_files.iter().cloned().partition(|file| path::has_extension(file, "props"));
        let mut imports = PackageImports { props, targets, ..PackageImports::default() };
        let mut define =
            |name: &str, value: String| imports.properties.push((name.to_owned(), value));
        define("NuGetProjectStyle", "PackageReference".to_owned());
        if let Some(root) = &self.root {
            define("NuGetPackageRoot", path::to_slashes(root) + "/");
            define("NuGetPackageFolders", path::to_slashes(root) + "/");
        }
        for Resolved { package, contents } in &self.resolved {
            let Some(directory) = &package.directory else { continue };
            if !contents.imports.is_empty() {
                imports.folders.push(directory.clone());
            }
            let mut asking = target.needs.packages.iter().filter(|need| need.wants_path_property);
            if contents.has_tools
                || asking.any(|need| need.name.eq_ignore_ascii_case(&package.name))
            {
                define(
                    &format!("Pkg{}", package.name.replace('.', "_")),
                    path::to_slashes(directory),
                );
            }
        }
        Some(imports)
    }
}
