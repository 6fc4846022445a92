//! `project.assets.json`: the packages that the last restore chose.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use sharpsight_vfs::path;

use super::version::{PackageVersion, Range};
use super::{Contents, Declarer, Resolved, cache, folders, is_platform_package};
use crate::context::{Context, Problem};
use crate::framework::Framework;
use crate::memo::Memo;
use crate::model::Package;

type Keys = BTreeMap<String, IgnoredAny>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AssetsFile {
    /// Each framework's libraries, by `name/version`.
    targets: BTreeMap<String, BTreeMap<String, Library>>,
    package_folders: Keys,
    project: RestoredProject,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Library {
    r#type: String,
    dependencies: BTreeMap<String, String>,
    compile: Keys,
    build: Keys,
    content_files: BTreeMap<String, ContentFile>,
    framework_references: Vec<String>,
    framework_assemblies: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ContentFile {
    build_action: String,
    code_language: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RestoredProject {
    frameworks: BTreeMap<String, RestoredFramework>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RestoredFramework {
    dependencies: BTreeMap<String, Dependency>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Dependency {
    version: String,
    auto_referenced: bool,
}

/// Assets files, each parsed once for all of its project's frameworks.
#[derive(Default)]
pub struct AssetsFiles(Memo<PathBuf, Option<Result<Arc<AssetsFile>, Problem>>>);

impl AssetsFiles {
    /// `None` if the project was never restored.
    pub fn get(&self, context: &Context, file: &Path) -> Option<Result<Arc<AssetsFile>, Problem>> {
        self.0.get(file.to_owned(), || {
            let parsed = serde_json::from_str(&context.vfs.read_text(file).ok()?.text).map(Arc::new);
            Some(
                parsed.map_err(|cause| {
                    Problem::new("invalid_json", format!("{} is not valid: {cause}", context.show(file)))
                }),
            )
        })
    }
}

fn for_framework<'a, T>(map: &'a BTreeMap<String, T>, alias: &str, framework: &Framework) -> Option<&'a T> {
    let is_same = |key: &str| {
        let own = Framework::parse(key);
        let same_platform = own.platform.eq_ignore_ascii_case(&framework.platform);
        !key.contains('/') && own.family == framework.family && own.version == framework.version && same_platform
    };
    map.get(alias).or_else(|| map.iter().find(|(key, _)| is_same(key)).map(|(_, value)| value))
}

/// What a restore gave to one framework.
pub struct Restore<'a> {
    file: &'a AssetsFile,
    libraries: &'a BTreeMap<String, Library>,
    declared: &'a BTreeMap<String, Dependency>,
}

impl AssetsFile {
    pub fn restore_of(&self, alias: &str, framework: &Framework) -> Option<Restore<'_>> {
        let declared = &for_framework(&self.project.frameworks, alias, framework)?.dependencies;
        Some(Restore { file: self, libraries: for_framework(&self.targets, alias, framework)?, declared })
    }
}

impl Restore<'_> {
    fn packages(&self) -> impl Iterator<Item = (&str, &str, &Library)> {
        let packages = self.libraries.iter().filter(|(_, library)| library.r#type == "package");
        packages.filter_map(|(key, library)| key.split_once('/').map(|(name, version)| (name, version, library)))
    }

    /// Whether the project itself asked for the package.
    pub fn declares(&self, name: &str) -> bool {
        self.declared.keys().any(|own| own.eq_ignore_ascii_case(name))
    }

    fn version_of(&self, name: &str) -> Option<PackageVersion> {
        PackageVersion::parse(self.packages().find(|(own, ..)| own.eq_ignore_ascii_case(name))?.1)
    }

    /// A package that the projects now ask for, and that the restore lacks or has at another version.
    /// A restore leaves out those that `is_pruned`.
    pub fn lacks<'p>(&self, projects: &'p [Declarer], is_pruned: impl Fn(&str) -> bool) -> Option<&'p str> {
        let mut requests =
            projects.iter().flat_map(|project| project.requests.iter().map(move |request| (project, request)));
        let (_, request) = requests.find(|(project, request)| {
            let Some(range) = request.range.as_ref().filter(|_| !project.is_overruled(projects, &request.name)) else {
                return false;
            };
            let declared = self
                .declared
                .iter()
                .find(|(name, _)| project.parent.is_none() && name.eq_ignore_ascii_case(&request.name));
            let is_redeclared =
                declared.is_some_and(|(_, declared)| Range::parse(&declared.version).as_ref() != Some(range));
            is_redeclared
                || self.version_of(&request.name).map_or_else(|| !is_pruned(&request.name), |own| !range.contains(&own))
        })?;
        Some(&request.name)
    }

    /// A package that a project asked for at the restore, and that none `is_wanted` by now.
    pub fn surplus(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        let own = self.declared.iter().filter(|(_, dependency)| !dependency.auto_referenced).map(|(name, _)| name);
        let projects = self.libraries.values().filter(|library| library.r#type == "project");
        let mut names = own.chain(projects.flat_map(|project| project.dependencies.keys())).map(String::as_str);
        names.find(|name| !is_wanted(name) && !is_platform_package(name) && self.version_of(name).is_some())
    }

    /// The packages, looked for where the restore put them and then in this machine's `caches`.
    pub fn resolve(&self, context: &Context, caches: &[PathBuf]) -> Vec<Resolved> {
        let recorded = self.file.package_folders.keys().map(|folder| folders::on_this_machine(folder));
        let caches: Vec<_> =
            recorded.chain(caches.iter().cloned()).filter(|folder| context.vfs.is_dir(folder)).collect();
        let resolved = self.packages().map(|(name, version, library)| {
            let directory = caches.iter().find_map(|folder| cache::installed(context, folder, name, version));
            let declared = self.declared.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
            let package = Package {
                name: name.to_owned(),
                version: version.to_owned(),
                is_direct: declared.is_some_and(|(_, dependency)| !dependency.auto_referenced),
                is_compiled_against: library.compile.keys().any(|file| cache::is_assembly(Path::new(file))),
                directory,
            };
            Resolved { contents: library.contents(package.directory.as_deref()), package }
        });
        resolved.collect()
    }
}

impl Library {
    fn contents(&self, directory: Option<&Path>) -> Contents {
        // `_._` marks a folder that is empty on purpose.
        let locate =
            |file: &String| directory.filter(|_| !file.ends_with("_._")).map(|directory| path::join(directory, file));
        let language = if self.content_files.values().any(|file| file.code_language == "cs") { "cs" } else { "any" };
        let is_source =
            |file: &ContentFile| file.build_action.eq_ignore_ascii_case("Compile") && file.code_language == language;
        let sources = self.content_files.iter().filter(|(name, file)| is_source(file) && name.ends_with(".cs"));
        Contents {
            assemblies: self.compile.keys().filter_map(locate).collect(),
            imports: self.build.keys().filter_map(locate).collect(),
            sources: sources.filter_map(|(name, _)| locate(name)).collect(),
            shared_frameworks: self.framework_references.clone(),
            framework_assemblies: self.framework_assemblies.clone(),
        }
    }
}
