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
        let framework = sdk::framework_of(evaluation);
        let from_packages =
            packages.resolved.iter().flat_map(|each| &each.contents.shared_frameworks);
        let own = items.of("FrameworkReference").iter().map(|item| &item.identity);
        let mut shared: Vec<_> =
            reach.shared_frameworks.iter().chain(own).chain(from_packages).cloned().collect();
        shared.sort();
        shared.dedup();
        let mut configured = configured_packages(evaluation, &packages.caches, problems);
        let (mut files, mut names) = (reach.built.clone(), Vec::new());
        for item in items.of("Reference") {
            match locate_reference(evaluation, item, &mut configured, problems) {
                Located::File(file) => files.push((file, item.aliases())),
                Located::Name(name) => names
                    .push((name, Some(item).filter(|it| !it.is("IsImplicitlyDefined", "true")))),
                Located::InMissingPackage => {}
            }
        }
        for each in &packages.resolved {
            let aliases = packages
                .aliases
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(&each.package.name));
            let aliases = aliases.map(|(_, aliases)| aliases.clone()).unwrap_or_default();
            files.extend(
                each.contents.assemblies.iter().map(|file| (file.clone(), aliases.clone())),
            );
            names
                .extend(each.contents.framework_assemblies.iter().map(|name| (name.clone(), None)));
        }
        // Unity's projects name every assembly of their framework themselves.
        let is_core_library = |(file, _): &Aliased| {
            ["mscorlib", "netstandard"].iter().any(|name| stem(file) == *name)
        };
        let has_own_framework = evaluation.is_true("NoStdLib") && files.iter().any(is_core_library);
        let mut api = if has_own_framework {
            FrameworkApi::default()
        } else {
            self.packs.api(&framework, &shared, &packages.caches)
        };
        let mut missing = std::mem::take(&mut api.missing);
        let own_files = LazyCell::new(|| assemblies_among_own_files(evaluation));
        for (name, written) in names {
            let is_named = |file: &Path| stem(file) == name.to_lowercase();
            let is_found = files.iter().any(|(file, _)| is_named(file))
                || self.packs.add_by_name(&mut api, &name);
            let Some(item) = written.filter(|_| !is_found) else { continue };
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
        if !evaluation.sets_aliases() {
            return;
        }
        let mut references = Vec::new();
        for project in &mut compilation.project_references {
            let file = inputs::output_assembly(
                &self.graph.target(self.graph.order[project.compilation.0]).evaluation,
            );
            references.push(ResolvedReference { file, package: "", aliases: &mut project.aliases });
        }
        for assembly in &mut compilation.assembly_references {
            let AssemblyReference::File { path, aliases, .. } = assembly else { continue };
            let holds = |package: &&Package| {
                package.directory.as_ref().is_some_and(|folder| path.starts_with(folder))
            };
            let package =
                compilation.packages.iter().find(holds).map_or("", |package| &package.name);
            references.push(ResolvedReference { file: path.clone(), package, aliases });
        }
        evaluation.apply_aliases(&mut references);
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
        let outputs = projects
            .iter()
            .filter(|_| !files.is_empty())
            .map(|project| self.graph.target(self.graph.order[project.compilation.0]));
        let mut seen: rustc_hash::FxHashSet<_> = outputs
            .map(|target| (inputs::assembly_name(&target.evaluation).to_lowercase(), Vec::new()))
            .collect();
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
    let file = (!evaluation.sdk.has_props)
        .then(|| context.vfs.find(&evaluation.directory().join("packages.config")))
        .flatten();
    let Some((file, text)) =
        file.and_then(|file| context.vfs.read_text(&file).ok().map(|read| (file, read.text)))
    else {
        return Vec::new();
    };
    let invalid = |cause| {
        problems.push(Problem::new(
            "invalid_xml",
            format!("{} is not valid: {cause}", context.show(&file)),
        ))
    };
    let root = Element::parse(&text).map_err(invalid).unwrap_or_default();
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
    let hint = Some(item.get("HintPath"))
        .filter(|hint| !hint.is_empty())
        .or_else(|| is_path.then(|| item.identity.clone()));
    let hint = hint.unwrap_or_default().replace('\\', "/");
    let written = if path::has_drive(&hint) {
        nuget::on_this_machine(&hint)
    } else {
        path::join(evaluation.directory(), &hint)
    };
    let mut found = (!hint.is_empty())
        .then(|| context.locate(&written, problems))
        .flatten()
        .filter(|file| context.vfs.is_file(file));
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
    found
        .or_else(|| searched.find_map(|file| context.vfs.find(&file)))
        .map_or_else(|| Located::Name(name.to_owned()), Located::File)
}
