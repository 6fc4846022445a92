//! A compilation's assemblies: the framework's, its packages', and those that it names itself.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use super::graph::Reach;
use super::packages::Packages;
use super::{Linker, inputs};
use crate::context::Problem;
use crate::model::{AssemblyReference, Compilation, Package};
use crate::msbuild::{Evaluation, Item, Items, ResolvedReference, split_list};
use crate::nuget;
use crate::sdk::{self, FrameworkApi};
use crate::xml::Element;

/// An assembly's file and its extern aliases.
type Aliased = (PathBuf, Vec<String>);

/// A reference that names no file, such as `<Reference Include="System.Xml" />`.
struct ByName<'a> {
    name: String,
    /// The item, if the project itself asks for the assembly. Only then is its absence reported.
    written: Option<&'a Item>,
}

impl Linker<'_> {
    pub(super) fn add_references(
        &self,
        compilation: &mut Compilation,
        evaluation: &Evaluation,
        items: &Items,
        reach: &Reach,
        packages: Packages,
        problems: &mut Vec<Problem>,
    ) {
        let mut configured = configured_packages(evaluation, &packages.caches, problems);
        let mut files = reach.built.clone();
        let mut by_name = Vec::new();
        for item in items.of("Reference") {
            match locate_reference(evaluation, item, &mut configured, problems) {
                Located::File(file) => files.push((file, item.aliases())),
                Located::Name(name) => {
                    let is_implicit = item.is("IsImplicitlyDefined", "true");
                    by_name.push(ByName { name, written: (!is_implicit).then_some(item) });
                }
                Located::InMissingPackage => {}
            }
        }
        for each in &packages.resolved {
            let is_its = |name: &str| name.eq_ignore_ascii_case(&each.package.name);
            let aliases = packages.aliases.iter().find(|(name, _)| is_its(name));
            let aliases = aliases.map(|(_, aliases)| aliases.clone()).unwrap_or_default();
            for file in &each.contents.assemblies {
                files.push((file.clone(), aliases.clone()));
            }
            for name in &each.contents.framework_assemblies {
                by_name.push(ByName { name: name.clone(), written: None });
            }
        }

        // Unity's projects name every assembly of their framework themselves.
        let is_core_library = |(file, _): &Aliased| {
            ["mscorlib", "netstandard"].iter().any(|name| stem(file) == *name)
        };
        let has_own_framework = evaluation.is_true("NoStdLib") && files.iter().any(is_core_library);
        let mut api = if has_own_framework {
            FrameworkApi::default()
        } else {
            let shared = shared_frameworks(items, reach, &packages);
            self.packs.api(&sdk::framework_of(evaluation), &shared, &packages.caches)
        };
        let mut missing = std::mem::take(&mut api.missing);
        let own_files = LazyCell::new(|| assemblies_among_own_files(evaluation));
        for ByName { name, written } in by_name {
            let is_named = |file: &Path| stem(file) == name.to_lowercase();
            let is_found = files.iter().any(|(file, _)| is_named(file))
                || self.packs.add_by_name(&mut api, &name);
            if is_found {
                continue;
            }
            let Some(item) = written else { continue };
            match own_files.iter().find(|file| is_named(file)) {
                Some(file) => files.push((file.clone(), item.aliases())),
                None => missing.push(name),
            }
        }
        if !missing.is_empty() {
            problems.push(Problem::new(
                "reference_not_found",
                format!("these references were not found: {}", summary(&missing)),
            ));
        }
        compilation.packages =
            packages.resolved.into_iter().map(|each| each.package).chain(configured).collect();
        compilation
            .packages
            .retain(|package| !(package.is_missing() && self.is_part_of(&api, package)));
        compilation.packages.sort_by_cached_key(|package| package.name.to_lowercase());
        compilation.project_references = reach.projects.clone();
        compilation.missing_references = [&reach.missing[..], &missing].concat();
        compilation.borrowed_framework = api.borrowed.clone();
        compilation.assembly_references = self.merge(api, files, &reach.projects);
    }

    /// Follows a target that sets `Aliases` on `ReferencePath`, which reaches transitive references
    /// too.
    pub(super) fn apply_aliases_of_targets(
        &self,
        compilation: &mut Compilation,
        evaluation: &Evaluation,
    ) {
        if evaluation.sets_aliases() {
            evaluation.apply_aliases(&mut self.resolved_references(compilation));
        }
    }

    /// Follows the targets that define symbols by what is referenced, as Polyfill's does.
    /// `before_compile` is what targets made of `evaluated` without seeing the references.
    pub(super) fn apply_defines_of_targets(
        &self,
        compilation: &mut Compilation,
        evaluated: &Evaluation,
        before_compile: &Evaluation,
    ) {
        if !evaluated.defines_by_references() {
            return;
        }
        let embedded = self.packs.embedded_names(&compilation.assembly_references);
        let informed = evaluated.with_references(&self.resolved_references(compilation), &embedded);
        // Only the difference counts, since a response file may have added to the defines.
        let framework = sdk::framework_of(evaluated);
        let [old, new] = [before_compile, &informed].map(|it| sdk::defines(it, &framework));
        let defines = &mut compilation.defines;
        defines.retain(|symbol| new.contains(symbol) || !old.contains(symbol));
        defines.extend(new.into_iter().filter(|symbol| !old.contains(symbol)));
        defines.sort();
        defines.dedup();
    }

    fn resolved_references<'r>(
        &self,
        compilation: &'r mut Compilation,
    ) -> Vec<ResolvedReference<'r>> {
        let mut references = Vec::new();
        for project in &mut compilation.project_references {
            let file = inputs::output_assembly(
                &self.graph.target(self.graph.order[project.compilation.0]).evaluation,
            );
            references.push(ResolvedReference {
                file,
                package: None,
                aliases: &mut project.aliases,
            });
        }
        for assembly in &mut compilation.assembly_references {
            let AssemblyReference::File { path, aliases, .. } = assembly else { continue };
            let holds = |package: &&Package| {
                package.directory.as_ref().is_some_and(|folder| path.starts_with(folder))
            };
            let package = compilation.packages.iter().find(holds);
            references.push(ResolvedReference { file: path.clone(), package, aliases });
        }
        references
    }

    /// Whether the framework has the package's assembly, at least as new.
    fn is_part_of(&self, api: &FrameworkApi, package: &Package) -> bool {
        let major = crate::framework::Version::parse(&package.version).unwrap_or_default().major();
        self.packs
            .provided(api, &package.name)
            .is_some_and(|provided| u32::from(provided.major) >= major)
    }

    /// The framework's assemblies and the others, with one of each name. A project wins over a copy
    /// of its output.
    fn merge(
        &self,
        mut api: FrameworkApi,
        mut files: Vec<Aliased>,
        projects: &[crate::model::ProjectReference],
    ) -> Vec<AssemblyReference> {
        let mut seen = rustc_hash::FxHashSet::default();
        if !files.is_empty() {
            for project in projects {
                let target = self.graph.target(self.graph.order[project.compilation.0]);
                seen.insert((inputs::assembly_name(&target.evaluation).to_lowercase(), Vec::new()));
            }
        }
        files.retain(|(file, aliases)| {
            seen.insert((stem(file), aliases.clone()))
                && (!aliases.is_empty() || self.packs.admit(&mut api, file))
        });
        let others = files.into_iter().map(|(path, aliases)| AssemblyReference::File {
            path,
            aliases,
            is_framework: false,
        });
        api.references.into_iter().chain(others).collect()
    }
}

/// The frameworks such as `Microsoft.AspNetCore.App` that a compilation references, itself or
/// through its projects and packages.
fn shared_frameworks(items: &Items, reach: &Reach, packages: &Packages) -> Vec<String> {
    let own = items.of("FrameworkReference").iter().map(|item| &item.identity);
    let from_packages = packages.resolved.iter().flat_map(|each| &each.contents.shared_frameworks);
    let mut shared: Vec<_> =
        reach.shared_frameworks.iter().chain(own).chain(from_packages).cloned().collect();
    shared.sort();
    shared.dedup();
    shared
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// MSBuild's `{CandidateAssemblyFiles}`: a reference with no path finds an assembly among these.
fn assemblies_among_own_files(evaluation: &Evaluation) -> Vec<PathBuf> {
    if evaluation.is("AssemblySearchPath_UseCandidateAssemblyFiles", "false") {
        return Vec::new();
    }
    let items = evaluation.items(&["Content", "None"]);
    let files = items.of("Content").iter().chain(items.of("None")).map(Item::path);
    files
        .filter(|file| nuget::is_assembly(file))
        .filter_map(|file| evaluation.context.vfs.find(&file))
        .collect()
}

fn summary(names: &[String]) -> String {
    const SHOWN: usize = 8;
    let more = if names.len() > SHOWN {
        format!(" and {} more", names.len() - SHOWN)
    } else {
        String::new()
    };
    names[..names.len().min(SHOWN)].join(", ") + &more
}

/// The packages of `packages.config`, each in the solution's `packages` folder or in the cache.
fn configured_packages(
    evaluation: &Evaluation,
    caches: &[PathBuf],
    problems: &mut Vec<Problem>,
) -> Vec<Package> {
    let context = evaluation.context;
    // A project that uses an SDK ignores the file.
    if evaluation.sdk.has_props {
        return Vec::new();
    }
    let Some(file) = context.vfs.find(&evaluation.directory().join("packages.config")) else {
        return Vec::new();
    };
    let Ok(read) = context.vfs.read_text(&file) else { return Vec::new() };
    let root = match Element::parse(&read.text) {
        Ok(root) => root,
        Err(cause) => {
            let message = format!("{} is not valid: {cause}", context.show(&file));
            problems.push(Problem::new("invalid_xml", message));
            return Vec::new();
        }
    };
    let packages = root.children_named("package").map(|entry| {
        let (name, version) = (entry.attribute("id"), entry.attribute("version"));
        let local = context
            .vfs
            .find(&path::join(&context.directory, &format!("packages/{name}.{version}")));
        let directory = local.or_else(|| {
            caches.iter().find_map(|cache| nuget::installed(context, cache, name, version))
        });
        Package {
            name: name.to_owned(),
            version: version.to_owned(),
            is_direct: true,
            directory,
            is_compiled_against: false,
        }
    });
    packages.collect()
}

enum Located {
    File(PathBuf),
    /// No file was found, so it is the framework's or it is missing.
    Name(String),
    InMissingPackage,
}

fn locate_reference(
    evaluation: &Evaluation,
    item: &Item,
    configured: &mut [Package],
    problems: &mut Vec<Problem>,
) -> Located {
    let context = evaluation.context;
    let is_path =
        item.identity.contains(['/', '\\']) || nuget::is_assembly(Path::new(&item.identity));
    let name = if is_path {
        crate::msbuild::split_path(&item.identity).1
    } else {
        item.identity.split(',').next().unwrap_or_default().trim()
    };
    let mut hint = item.get("HintPath");
    if hint.is_empty() && is_path {
        hint.clone_from(&item.identity);
    }
    let hint = hint.replace('\\', "/");
    let written = if path::has_drive(&hint) {
        nuget::on_this_machine(&hint)
    } else {
        path::join(evaluation.directory(), &hint)
    };
    let mut found = None;
    if !hint.is_empty() {
        found = context.locate(&written, problems).filter(|file| context.vfs.is_file(file));
    }
    // A hint such as `../packages/Serilog.2.10.0/lib/net45/Serilog.dll` ties the reference to a
    // package of `packages.config`. Where either one is found, that tells where the other is.
    for package in configured {
        let folder = format!("/{}.{}/", package.name, package.version).to_ascii_lowercase();
        let Some(start) = hint.to_ascii_lowercase().find(&folder) else { continue };
        let inside = &hint[start + folder.len()..];
        package.is_compiled_against = true;
        if let Some(file) = &found {
            package.directory = file.ancestors().nth(inside.split('/').count()).map(Path::to_owned);
        }
        found =
            found.or_else(|| context.vfs.find(&path::join(package.directory.as_ref()?, inside)));
        if package.is_missing() {
            return Located::InMissingPackage;
        }
    }
    let search_paths = evaluation.get("ReferencePath");
    let mut searched = split_list(&search_paths)
        .map(|folder| path::join(evaluation.directory(), &format!("{folder}/{name}.dll")));
    match found.or_else(|| searched.find_map(|file| context.vfs.find(&file))) {
        Some(file) => Located::File(file),
        None => Located::Name(name.to_owned()),
    }
}
