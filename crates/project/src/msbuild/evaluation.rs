//! The first pass: properties, in the order of the project and its imports. Item groups are only
//! collected.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_vfs::path;

use super::expand::Scope;
use super::text::{escape, split_list, unescape};
use super::{Document, condition};
use crate::context::{Context, Problem};
use crate::sdk;
use crate::xml::Element;

const MAX_PROBLEMS: usize = 100;

/// What a project's packages add to its evaluation.
#[derive(Clone, Debug, Default)]
pub struct PackageImports {
    pub properties: Vec<(String, String)>,
    pub props: Vec<PathBuf>,
    pub targets: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

/// A group or a target that waits for its pass: its file, and the child indices that lead to it.
#[derive(Clone)]
pub(super) struct Deferred {
    pub file: Arc<Document>,
    route: Vec<usize>,
}

impl Deferred {
    pub fn element(&self) -> &Element {
        self.route.iter().fold(&self.file.root, |element, &index| &element.children[index])
    }
}

/// One project with one set of global properties.
#[derive(Clone)]
pub struct Evaluation<'a> {
    pub context: &'a Context<'a>,
    pub project: Arc<Document>,
    pub(super) directory: Arc<Path>,
    pub sdk: sdk::State,
    pub packages: PackageImports,
    /// Escaped values, by lower-case name.
    properties: FxHashMap<String, String>,
    /// The properties that the project cannot change.
    globals: FxHashSet<String>,
    pub(super) deferred: Vec<Deferred>,
    /// The repository's own targets.
    pub(super) targets: Vec<Deferred>,
    /// These are nearly all about tasks, and are evaluated only for the symbols that they define.
    pub(super) package_targets: Vec<Deferred>,
    pub(super) initial_targets: String,
    pub(super) imported: FxHashSet<PathBuf>,
    pub(super) import_depth: usize,
    problems: Arc<Mutex<Vec<Problem>>>,
}

impl<'a> Evaluation<'a> {
    pub fn new(
        context: &'a Context<'a>,
        project: Arc<Document>,
        globals: &[(String, String)],
        packages: PackageImports,
    ) -> Self {
        let mut evaluation = Evaluation {
            context,
            project: project.clone(),
            directory: project.directory().into(),
            sdk: sdk::State::default(),
            packages,
            properties: FxHashMap::with_capacity_and_hasher(200, Default::default()),
            globals: FxHashSet::default(),
            deferred: Vec::new(),
            targets: Vec::new(),
            package_targets: Vec::new(),
            initial_targets: String::new(),
            imported: FxHashSet::from_iter([project.path.clone()]),
            import_depth: 0,
            problems: Arc::default(),
        };
        evaluation.set_reserved_properties();
        sdk::set_toolset_properties(&mut evaluation);
        for (name, value) in globals {
            evaluation.properties.insert(name.to_ascii_lowercase(), value.clone());
            evaluation.globals.insert(name.to_ascii_lowercase());
        }
        evaluation.evaluate_file(&project);
        sdk::finish(&mut evaluation);
        evaluation
    }

    fn set_reserved_properties(&mut self) {
        let file = path::to_slashes(&self.project.path);
        let (folder, name, extension) = super::functions::split_path(&file);
        let directory =
            folder.strip_suffix('/').filter(|rest| rest.contains('/')).unwrap_or(folder);
        let reserved = [
            ("MSBuildProjectFullPath", &*file),
            ("MSBuildProjectFile", &file[folder.len()..]),
            ("MSBuildProjectName", name),
            ("MSBuildProjectExtension", extension),
            ("MSBuildProjectDirectory", directory),
            (
                "MSBuildProjectDirectoryNoRoot",
                directory.split_once('/').map_or("", |(_, rest)| rest),
            ),
            ("MSBuildStartupDirectory", directory),
        ];
        for (name, value) in reserved {
            self.set(name, &escape(value));
        }
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The project's file and its imports, without those of packages. Sorted.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let packages = &self.sdk.package_folders;
        let is_own = |file: &&PathBuf| !packages.iter().any(|folder| file.starts_with(folder));
        let mut files: Vec<_> = self.imported.iter().filter(is_own).cloned().collect();
        files.sort();
        files
    }

    /// When the project's file, or one that it imports, was last written.
    pub fn last_written(&self) -> Option<SystemTime> {
        self.imported.iter().filter_map(|file| Some(self.context.vfs.stamp(file)?.modified)).max()
    }

    /// The escaped value, by lower-case name.
    pub(super) fn raw(&self, name: &str) -> &str {
        self.properties
            .get(name)
            .map(String::as_str)
            .or_else(|| self.context.variable(name))
            .unwrap_or_default()
    }

    /// The property's value, unescaped and trimmed.
    pub fn get(&self, name: &str) -> String {
        unescape(self.raw(&name.to_ascii_lowercase()).trim()).into_owned()
    }

    /// Whether the property has this value, in any letter case.
    pub fn is(&self, name: &str, value: &str) -> bool {
        self.raw(&name.to_ascii_lowercase()).trim().eq_ignore_ascii_case(value)
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.is(name, "true")
    }

    /// The property as a path from the project's folder.
    pub fn get_path(&self, name: &str) -> PathBuf {
        path::join(self.directory(), &self.get(name))
    }

    /// Assigns an escaped value, unless the property is global.
    pub fn set(&mut self, name: &str, value: &str) {
        let name = name.to_ascii_lowercase();
        if !self.globals.contains(&name) {
            self.properties.insert(name, value.to_owned());
        }
    }

    /// A target can change even a global property.
    pub fn set_in_target(&mut self, name: &str, value: String) {
        self.properties.insert(name.to_ascii_lowercase(), value);
    }

    /// Assigns the expansion of `expression`.
    pub fn assign(&mut self, name: &str, expression: &str) {
        let value = Scope::new(self, &self.project).expand(expression);
        self.set(name, &value);
    }

    /// As [`Self::assign`], for a property that is still empty.
    pub fn default_to(&mut self, name: &str, expression: &str) {
        if self.is(name, "") {
            self.assign(name, expression);
        }
    }

    pub fn warn(&self, problem: Problem) {
        let mut problems = self.problems.lock();
        if problems.len() < MAX_PROBLEMS && !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    /// Warns about one of the user's files. A package's build logic is not theirs to mend, and is
    /// nearly all about targets.
    pub(super) fn warn_in(&self, file: &Document, code: &'static str, message: &str) {
        if !self.is_from_package(file) {
            self.warn(Problem::new(code, format!("{}: {message}", self.context.show(&file.path))));
        }
    }

    fn is_from_package(&self, file: &Document) -> bool {
        self.sdk.package_folders.iter().any(|folder| file.path.starts_with(folder))
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.problems.lock().clone()
    }

    pub fn evaluate_file(&mut self, file: &Arc<Document>) {
        for name in
            split_list(&Scope::new(self, file).expand(file.root.attribute("TreatAsLocalProperty")))
        {
            self.globals.remove(&name.to_ascii_lowercase());
        }
        let initial = Scope::new(self, file).expand(file.root.attribute("InitialTargets"));
        self.initial_targets.extend([&initial, ";"]);
        let sdks = sdk::Reference::all_in(&file.root);
        for reference in &sdks {
            sdk::import(self, reference, &sdks, "Sdk.props");
        }
        self.evaluate_children(file, &file.root, &[]);
        for reference in &sdks {
            sdk::import(self, reference, &sdks, "Sdk.targets");
        }
    }

    /// `Exists` looks from the file's own folder on property groups and imports, and from the
    /// project's elsewhere.
    pub(super) fn applies(&self, file: &Document, element: &Element) -> bool {
        let is_local = matches!(element.name.as_str(), "PropertyGroup" | "Import" | "ImportGroup");
        let scope = Scope::new(self, file);
        let directory = if is_local { file.directory() } else { self.directory() };
        condition::holds(&scope, element.attribute("Condition"), directory, &|text| {
            scope.expand(text)
        })
    }

    fn evaluate_children(&mut self, file: &Arc<Document>, parent: &Element, route: &[usize]) {
        for (index, element) in parent.children.iter().enumerate() {
            let route = || [route, &[index]].concat();
            match element.name.as_str() {
                "ItemGroup" | "ItemDefinitionGroup" => {
                    self.deferred.push(Deferred { file: file.clone(), route: route() })
                }
                "Target" if !self.is_from_package(file) => {
                    self.targets.push(Deferred { file: file.clone(), route: route() })
                }
                "Target" => {
                    self.package_targets.push(Deferred { file: file.clone(), route: route() });
                    self.sdk.is_incomplete |=
                        !element.select(&["ItemGroup", "PackageReference"]).is_empty()
                }
                "PropertyGroup" | "Import" | "ImportGroup" if !self.applies(file, element) => {}
                "PropertyGroup" => {
                    for property in &element.children {
                        if self.applies(file, property) {
                            let value = Scope::new(self, file).expand(&property.text);
                            self.set(&property.name, &value);
                        }
                    }
                }
                "Import" => self.evaluate_import(file, element),
                "ImportGroup" => self.evaluate_children(file, element, &route()),
                "Choose" => {
                    if let Some(chosen) =
                        element.children.iter().position(|branch| self.applies(file, branch))
                    {
                        self.evaluate_children(
                            file,
                            &element.children[chosen],
                            &[&route()[..], &[chosen]].concat(),
                        );
                    }
                }
                _ => {}
            }
        }
    }
}
