//! The package cache: the versions that it holds, their manifests, and their content for a
//! framework.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_vfs::{Kind, path};

use super::version::{PackageVersion, Range};
use super::{Assets, Contents, Request};
use crate::context::Context;
use crate::framework::{Family, Framework, Version};
use crate::memo::Memo;
use crate::xml::Element;

/// The folder of exactly this version of a package.
pub fn installed(context: &Context, cache: &Path, name: &str, version: &str) -> Option<PathBuf> {
    let folder = cache.join(name.to_lowercase()).join(PackageVersion::parse(version)?.to_string());
    context.vfs.is_dir(&folder).then_some(folder)
}

/// The version that `range` takes from a folder of versions, and where it is.
pub fn best_version(
    context: &Context,
    folder: &Path,
    range: &Range,
) -> Option<(PackageVersion, PathBuf)> {
    let entries = context.vfs.list(folder)?;
    let versions: Vec<_> =
        entries.iter().filter_map(|entry| PackageVersion::parse(&entry.name)).collect();
    let best = range.best(&versions)?;
    let entry =
        entries.iter().find(|entry| PackageVersion::parse(&entry.name).as_ref() == Some(&best))?;
    Some((best, folder.join(&entry.name)))
}

pub fn assemblies_in(context: &Context, folder: &Path) -> Vec<PathBuf> {
    let entries = context.vfs.list(folder).unwrap_or_default();
    let files = entries
        .iter()
        .filter(|entry| entry.kind == Kind::File)
        .map(|entry| folder.join(&entry.name));
    files.filter(|file| is_assembly(file)).collect()
}

pub fn is_assembly(file: &Path) -> bool {
    ["dll", "exe", "winmd"].iter().any(|extension| path::has_extension(file, extension))
}

/// A package as one framework sees it.
#[derive(Debug, Default)]
pub struct Unpacked {
    /// As the manifest spells it.
    pub name: String,
    pub dependencies: Vec<Request>,
    /// Everything but the imports.
    contents: Contents,
    build: Vec<PathBuf>,
    build_transitive: Vec<PathBuf>,
}

impl Unpacked {
    pub fn contents(&self, assets: Assets) -> Contents {
        let allowed =
            |kind, files: &[PathBuf]| if assets.has(kind) { files.to_vec() } else { Vec::new() };
        let takes_transitive = assets.has(Assets::BUILD) || assets.has(Assets::BUILD_TRANSITIVE);
        let mut imports = if takes_transitive { self.build_transitive.clone() } else { Vec::new() };
        let is_replaced = |file: &PathBuf| {
            self.build_transitive.iter().any(|other| other.file_name() == file.file_name())
        };
        let replaces = !imports.is_empty();
        imports.extend(
            allowed(Assets::BUILD, &self.build)
                .into_iter()
                .filter(|file| !(replaces && is_replaced(file))),
        );
        Contents {
            assemblies: allowed(Assets::COMPILE, &self.contents.assemblies),
            sources: allowed(Assets::CONTENT, &self.contents.sources),
            imports,
            ..self.contents.clone()
        }
    }
}

pub struct Cache<'a> {
    pub context: &'a Context<'a>,
    unpacked: Memo<(PathBuf, Framework), Arc<Unpacked>>,
}

impl<'a> Cache<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Cache { context, unpacked: Memo::default() }
    }

    pub fn unpack(&self, folder: &Path, name: &str, framework: &Framework) -> Arc<Unpacked> {
        self.unpacked.get((folder.to_owned(), framework.clone()), || {
            let manifest =
                self.context.vfs.read_text(&folder.join(format!("{}.nuspec", name.to_lowercase())));
            let manifest =
                manifest.ok().and_then(|file| Element::parse(&file.text).ok()).unwrap_or_default();
            let read = |framework: &Framework| {
                Reader { context: self.context, folder, name, manifest: &manifest, framework }
                    .read()
            };
            let own = read(framework);
            if !own.is_compatible
                && let Some(fallback) = framework.fallback()
            {
                let for_fallback = read(&fallback);
                if for_fallback.is_compatible {
                    return Arc::new(for_fallback.package);
                }
            }
            Arc::new(own.package)
        })
    }
}

struct Reading {
    package: Unpacked,
    /// Whether the package has any folder for the framework.
    is_compatible: bool,
}

struct Reader<'a> {
    context: &'a Context<'a>,
    folder: &'a Path,
    name: &'a str,
    manifest: &'a Element,
    framework: &'a Framework,
}

impl<'a> Reader<'a> {
    fn read(&self) -> Reading {
        let any_desktop = Framework::new(Family::Desktop, Version::default());
        let reference_folder = self.nearest_folder("ref", None);
        let compile_folder =
            reference_folder.clone().or_else(|| self.nearest_folder("lib", Some(any_desktop)));
        let mut assemblies = compile_folder
            .as_ref()
            .map(|folder| assemblies_in(self.context, folder))
            .unwrap_or_default();
        let listed = self.nearest_group("references", "reference");
        if !listed.is_empty() && reference_folder.is_none() {
            assemblies.retain(|file| {
                listed.iter().any(|each| {
                    file.file_name()
                        .is_some_and(|name| name.eq_ignore_ascii_case(each.attribute("file")))
                })
            });
        }
        let shared = self.nearest_group("frameworkReferences", "frameworkReference");
        let contents = Contents {
            assemblies,
            imports: Vec::new(),
            sources: self.sources(),
            has_tools: self.context.vfs.find(&self.folder.join("tools")).is_some(),
            shared_frameworks: shared
                .iter()
                .map(|each| each.attribute("name").to_owned())
                .collect(),
            framework_assemblies: self.framework_assemblies(),
        };
        let name = self
            .manifest
            .select(&["metadata", "id"])
            .first()
            .map_or(self.name, |id| id.text.trim())
            .to_owned();
        let dependencies =
            self.nearest_group("dependencies", "dependency").into_iter().map(dependency).collect();
        let (build, build_transitive) =
            (self.build_files("build"), self.build_files("buildTransitive"));
        let is_compatible =
            compile_folder.is_some() || !build.is_empty() || !contents.sources.is_empty();
        Reading {
            package: Unpacked { name, dependencies, contents, build, build_transitive },
            is_compatible,
        }
    }

    /// The subfolder of `kind` for the nearest framework. Files directly in it are for `loose`.
    fn nearest_folder(&self, kind: &str, loose: Option<Framework>) -> Option<PathBuf> {
        let parent = self.context.vfs.find(&path::join(self.folder, kind))?;
        let entries = self.context.vfs.list(&parent)?;
        let folders = entries.iter().filter(|entry| entry.kind == Kind::Directory);
        let mut candidates: Vec<_> = folders
            .map(|entry| (Framework::parse(&entry.name), parent.join(&entry.name)))
            .collect();
        let has_loose_files = entries.iter().any(|entry| entry.kind == Kind::File);
        if has_loose_files && let Some(framework) = loose {
            candidates.push((framework, parent));
        }
        self.framework
            .nearest(candidates.iter().map(|(framework, folder)| (framework, folder.clone())))
    }

    /// The entries of a manifest's section: those of its nearest group, or else the ungrouped ones.
    fn nearest_group(&self, section: &'a str, entry: &'a str) -> Vec<&'a Element> {
        let groups = self.manifest.select(&["metadata", section, "group"]);
        let groups: Vec<_> = groups
            .into_iter()
            .map(|group| (Framework::parse(group.attribute("targetFramework")), group))
            .collect();
        match self.framework.nearest(groups.iter().map(|(framework, group)| (framework, *group))) {
            Some(group) => group.children_named(entry).collect(),
            None => self.manifest.select(&["metadata", section, entry]),
        }
    }

    fn framework_assemblies(&self) -> Vec<String> {
        let entries = self
            .manifest
            .select(&["metadata", "frameworkAssemblies", "frameworkAssembly"])
            .into_iter();
        let suits = |entry: &&Element| {
            let mut frameworks =
                entry.attribute("targetFramework").split(',').map(Framework::parse);
            self.framework.family == Family::Desktop
                && frameworks.any(|framework| self.framework.can_use(&framework))
        };
        entries.filter(suits).map(|entry| entry.attribute("assemblyName").to_owned()).collect()
    }

    fn build_files(&self, kind: &str) -> Vec<PathBuf> {
        let Some(folder) = self.nearest_folder(kind, Some(Framework::default())) else {
            return Vec::new();
        };
        ["props", "targets"]
            .iter()
            .filter_map(|extension| {
                self.context.vfs.find(&folder.join(format!("{}.{extension}", self.name)))
            })
            .collect()
    }

    /// The C# files that a source package adds to the project.
    fn sources(&self) -> Vec<PathBuf> {
        let folder = self
            .nearest_folder("contentFiles/cs", None)
            .or_else(|| self.nearest_folder("contentFiles/any", None));
        let mut sources = Vec::new();
        if let Some(folder) = folder {
            self.context.vfs.walk(
                &folder,
                |_| true,
                |folder, name| sources.push(folder.join(name)),
            );
        }
        let rules = self.manifest.select(&["metadata", "contentFiles", "files"]);
        let base = self.folder.join("contentFiles");
        let is_compiled = |file: &PathBuf| {
            let mut rules = rules.iter().filter(|rule| !rule.attribute("buildAction").is_empty());
            let rule = rules.rfind(|rule| {
                crate::msbuild::pattern_matches(&base, rule.attribute("include"), file)
            });
            rule.is_none_or(|rule| rule.attribute("buildAction").eq_ignore_ascii_case("Compile"))
        };
        sources.retain(|file| super::is_source(&file.to_string_lossy()) && is_compiled(file));
        sources
    }
}

fn dependency(element: &Element) -> Request {
    let included =
        Assets::parse(element.attribute("include"), Assets::ALL.without(Assets::CONTENT));
    Request {
        name: element.attribute("id").to_owned(),
        range: Range::parse(element.attribute("version")),
        assets: included.without(Assets::parse(element.attribute("exclude"), Assets::NONE)),
    }
}
