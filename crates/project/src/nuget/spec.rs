//! What a project asked for when it was restored. The assets file has the project's own part, and
//! `NAME.nuget.dgspec.json` has that of every project that the restore reached.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use sharpsight_vfs::path;

use super::{Flow, Range, on_this_machine};
use crate::framework::Framework;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RestoreGraph {
    projects: BTreeMap<String, ProjectSpec>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProjectSpec {
    restore: Settings,
    frameworks: BTreeMap<String, PackageSection>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    project_path: String,
    packages_path: String,
    #[serde(rename = "CentralPackageTransitivePinningEnabled")]
    pins_transitive_packages: bool,
    frameworks: BTreeMap<String, ProjectSection>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PackageSection {
    target_alias: String,
    dependencies: BTreeMap<String, Dependency>,
    central_package_versions: BTreeMap<String, String>,
    framework_references: BTreeMap<String, Filters>,
    packages_to_prune: BTreeMap<String, IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProjectSection {
    project_references: BTreeMap<String, Filters>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Filters {
    include_assets: String,
    exclude_assets: String,
    private_assets: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Dependency {
    pub version: String,
    pub aliases: String,
    /// Whether an SDK added it.
    pub auto_referenced: bool,
    pub generate_path_property: bool,
    include: String,
    suppress_parent: String,
}

impl Dependency {
    pub fn flow(&self) -> Flow {
        Flow::recorded(&self.include, "", &self.suppress_parent)
    }
}

impl Filters {
    fn flow(&self) -> Flow {
        Flow::recorded(&self.include_assets, &self.exclude_assets, &self.private_assets)
    }
}

/// The entry for a framework, whose key may be its short name or its long one.
pub(super) fn entry_for<'a, T>(map: &'a BTreeMap<String, T>, key: &str) -> Option<&'a T> {
    let is_same = |own: &str| !own.contains('/') && Framework::parse(own) == Framework::parse(key);
    map.get(key).or_else(|| map.iter().find(|(own, _)| is_same(own)).map(|(_, value)| value))
}

impl RestoreGraph {
    /// Each project, with where it is now, given where the project of `start` is.
    pub fn projects_around<'a>(
        &'a self,
        start: FrameworkSpec<'a>,
        directory: &'a Path,
    ) -> impl Iterator<Item = (PathBuf, &'a ProjectSpec)> {
        self.projects
            .values()
            .map(move |spec| (start.place_now(&spec.restore.project_path, directory), spec))
    }
}

impl ProjectSpec {
    /// The part for one framework. `alias` is `TargetFramework`, which an old-style project does
    /// not have.
    pub fn of(&self, alias: &str, framework: &Framework) -> Option<FrameworkSpec<'_>> {
        let is_from_author = |key: &str, section: &PackageSection| {
            if !alias.is_empty() && !section.target_alias.is_empty() {
                return section.target_alias.eq_ignore_ascii_case(alias);
            }
            let own = Framework::parse(key);
            own.moniker() == framework.moniker()
                && own.platform.eq_ignore_ascii_case(&framework.platform)
        };
        let (key, packages) =
            self.frameworks.iter().find(|(key, section)| is_from_author(key, section))?;
        Some(FrameworkSpec { key, settings: &self.restore, packages })
    }
}

/// What a project asked for, for one framework.
#[derive(Clone, Copy)]
pub struct FrameworkSpec<'a> {
    /// The framework in full, such as `net9.0-android35.0`.
    pub key: &'a str,
    settings: &'a Settings,
    packages: &'a PackageSection,
}

fn named<'a, T>(map: &'a BTreeMap<String, T>, name: &str) -> Option<&'a T> {
    map.get(name).or_else(|| {
        map.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    })
}

impl<'a> FrameworkSpec<'a> {
    pub fn package(self, name: &str) -> Option<&'a Dependency> {
        named(&self.packages.dependencies, name)
    }

    pub fn packages(self) -> &'a BTreeMap<String, Dependency> {
        &self.packages.dependencies
    }

    /// The central version that held for a transitive package.
    pub fn pin(self, name: &str) -> Option<Range> {
        if !self.settings.pins_transitive_packages {
            return None;
        }
        Range::parse(named(&self.packages.central_package_versions, name)?)
    }

    /// Whether the framework has the package's API, so that the restore may have left it out.
    pub fn prunes(self, name: &str) -> bool {
        named(&self.packages.packages_to_prune, name).is_some()
    }

    /// The shared frameworks that flowed to the project's consumers.
    pub fn public_frameworks(self) -> impl Iterator<Item = &'a str> {
        let references = self.packages.framework_references.iter();
        references
            .filter(|(_, filters)| filters.flow().passed_on.is_some())
            .map(|(name, _)| name.as_str())
    }

    /// The project references, as paths from where the project is now. `None` if they were not
    /// recorded.
    pub fn projects(self, directory: &Path) -> Option<Vec<(PathBuf, Flow)>> {
        let references = entry_for(&self.settings.frameworks, self.key)?.project_references.iter();
        Some(
            references
                .map(|(path, filters)| (self.place_now(path, directory), filters.flow()))
                .collect(),
        )
    }

    /// The package cache that the restore used.
    pub fn cache(self) -> Option<PathBuf> {
        (!self.settings.packages_path.is_empty())
            .then(|| on_this_machine(&self.settings.packages_path))
    }

    /// The name that the project's file had.
    pub fn file_name(self) -> &'a str {
        self.settings.project_path.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// A restore records absolute paths, and the checkout may have been moved or mounted elsewhere
    /// since.
    fn place_now(self, recorded: &str, directory: &Path) -> PathBuf {
        let project = on_this_machine(&self.settings.project_path);
        path::join(
            directory,
            &path::relative(project.parent().unwrap_or(&project), &on_this_machine(recorded)),
        )
    }
}
