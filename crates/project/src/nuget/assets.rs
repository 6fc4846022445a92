//! `project.assets.json`: the packages that the last restore chose.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use sharpsight_vfs::path;

use super::spec::{FrameworkSpec, ProjectSpec, entry_for};
use super::version::PackageVersion;
use super::{Contents, Declarer, Request, Resolved, cache, folders, is_platform_package};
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
    libraries: BTreeMap<String, LibraryFiles>,
    package_folders: Keys,
    project: ProjectSpec,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LibraryFiles {
    has_tools: bool,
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

/// A restore's files of one kind, each parsed once for all of its project's frameworks.
pub struct JsonFiles<T>(Memo<PathBuf, Option<Result<Arc<T>, Problem>>>);

impl<T> Default for JsonFiles<T> {
    fn default() -> Self {
        JsonFiles(Memo::default())
    }
}

impl<T: DeserializeOwned> JsonFiles<T> {
    /// `None` if the file is absent.
    pub fn get(&self, context: &Context, file: &Path) -> Option<Result<Arc<T>, Problem>> {
        self.0.get(file.to_owned(), || {
            let parsed =
                serde_json::from_str(&context.vfs.read_text(file).ok()?.text).map(Arc::new);
            Some(parsed.map_err(|cause| {
                Problem::new(
                    "invalid_json",
                    format!("{} is not valid: {cause}", context.show(file)),
                )
            }))
        })
    }
}

/// What a restore gave to one framework.
pub struct Restore<'a> {
    file: &'a AssetsFile,
    libraries: &'a BTreeMap<String, Library>,
    pub spec: FrameworkSpec<'a>,
}

impl AssetsFile {
    /// `alias` is `TargetFramework`, which an old-style project does not have.
    pub fn restore_of(&self, alias: &str, framework: &Framework) -> Option<Restore<'_>> {
        let spec = self.project.of(alias, framework)?;
        let libraries = entry_for(&self.targets, spec.key).or_else(|| self.targets.get(alias))?;
        Some(Restore { file: self, libraries, spec })
    }
}

impl Restore<'_> {
    fn packages(&self) -> impl Iterator<Item = (&str, &str, &Library)> {
        let packages = self.libraries.iter().filter(|(_, library)| library.r#type == "package");
        packages.filter_map(|(key, library)| {
            key.split_once('/').map(|(name, version)| (name, version, library))
        })
    }

    /// The runtime identifiers that it was made for.
    pub fn runtimes(&self) -> impl Iterator<Item = &str> {
        self.file.targets.keys().filter_map(|key| Some(key.split_once('/')?.1))
    }

    /// Whether a project has the name. NuGet then takes it in place of the package.
    fn has_project(&self, name: &str) -> bool {
        let mut projects = self.libraries.iter().filter(|(_, library)| library.r#type == "project");
        projects.any(|(key, _)| {
            key.split_once('/').is_some_and(|(own, _)| own.eq_ignore_ascii_case(name))
        })
    }

    fn version_of(&self, name: &str) -> Option<PackageVersion> {
        PackageVersion::parse(self.packages().find(|(own, ..)| own.eq_ignore_ascii_case(name))?.1)
    }

    /// A package that the projects now ask for, and that the restore lacks or has at another
    /// version.
    pub fn lacks<'p>(&self, projects: &'p [Declarer]) -> Option<&'p str> {
        let is_met = |Request { name, range, .. }: &Request| match (range, self.version_of(name)) {
            (None, _) => true,
            (Some(range), Some(restored)) => range.contains(&restored),
            (Some(_), None) => {
                is_platform_package(name) || self.spec.prunes(name) || self.has_project(name)
            }
        };
        let unmet = |project: &'p Declarer| {
            project
                .requests
                .iter()
                .find(|request| !is_met(request) && !project.is_overruled(projects, &request.name))
        };
        projects.iter().find_map(unmet).map(|request| request.name.as_str())
    }

    /// A package that a referenced project passed on at the restore, and that none `is_wanted` by
    /// now.
    pub fn surplus(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        let projects = self.libraries.values().filter(|library| library.r#type == "project");
        let mut names =
            projects.flat_map(|project| project.dependencies.keys()).map(String::as_str);
        names.find(|name| {
            !is_wanted(name) && !is_platform_package(name) && self.version_of(name).is_some()
        })
    }

    /// A transitive package that the central versions now pin otherwise than they did.
    pub fn repinned(&self, pins: &[Request]) -> Option<&str> {
        let mut transitive = self.packages().filter(|(name, ..)| self.spec.package(name).is_none());
        let (name, ..) = transitive.find(|(name, version, _)| {
            let pin = pins
                .iter()
                .find(|pin| pin.name.eq_ignore_ascii_case(name))
                .and_then(|pin| pin.range.as_ref());
            let pins_the_same =
                || pin.is_some_and(|pin| pin.minimum() == PackageVersion::parse(version).as_ref());
            pin != self.spec.pin(name).as_ref() && !pins_the_same()
        })?;
        Some(name)
    }

    /// The packages, looked for where the restore put them and then in this machine's `caches`.
    pub fn resolve(&self, context: &Context, caches: &[PathBuf]) -> Vec<Resolved> {
        let recorded =
            self.file.package_folders.keys().map(|folder| folders::on_this_machine(folder));
        let caches: Vec<_> = recorded
            .chain(caches.iter().cloned())
            .filter(|folder| context.vfs.is_dir(folder))
            .collect();
        let resolved = self.packages().map(|(name, version, library)| {
            let directory =
                caches.iter().find_map(|folder| cache::installed(context, folder, name, version));
            let files = self.file.libraries.get(&format!("{name}/{version}"));
            let package = Package {
                name: name.to_owned(),
                version: version.to_owned(),
                is_direct: self
                    .spec
                    .package(name)
                    .is_some_and(|dependency| !dependency.auto_referenced),
                is_compiled_against: library
                    .compile
                    .keys()
                    .any(|file| cache::is_assembly(Path::new(file))),
                directory,
            };
            let has_tools = files.is_some_and(|files| files.has_tools);
            Resolved {
                contents: Contents { has_tools, ..library.contents(package.directory.as_deref()) },
                package,
            }
        });
        resolved.collect()
    }
}

impl Library {
    fn contents(&self, directory: Option<&Path>) -> Contents {
        // `_._` marks a folder that is empty on purpose.
        let locate = |file: &String| {
            if file.ends_with("_._") { None } else { Some(path::join(directory?, file)) }
        };
        let language = if self.content_files.values().any(|file| file.code_language == "cs") {
            "cs"
        } else {
            "any"
        };
        let is_source = |file: &ContentFile| {
            file.build_action.eq_ignore_ascii_case("Compile") && file.code_language == language
        };
        let sources = self
            .content_files
            .iter()
            .filter(|(name, file)| is_source(file) && super::is_source(name));
        Contents {
            assemblies: self.compile.keys().filter_map(locate).collect(),
            imports: self.build.keys().filter_map(locate).collect(),
            sources: sources.filter_map(|(name, _)| locate(name)).collect(),
            has_tools: false,
            shared_frameworks: self.framework_references.clone(),
            framework_assemblies: self.framework_assemblies.clone(),
        }
    }
}
