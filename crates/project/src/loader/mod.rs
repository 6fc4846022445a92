//! Loading: evaluate every project, follow the references among them, then gather each
//! compilation's inputs.

mod assemblies;
mod build_inputs;
mod graph;
mod inputs;
mod needs;
mod outdated;
mod packages;
mod projects;
mod protos;
mod resources;
mod sdk_sources;
mod warnings;

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_vfs::Vfs;

use self::graph::{Graph, Reach};
use self::needs::ProjectNeed;
use self::projects::{Draft, Target};
use crate::context::{Context, Problem};
use crate::model::{
    Compilation, CompilationId, Diagnostic, DiagnosticKind, LoadError, LoadOptions, Project,
    ProjectId, ProjectStatus, Solution,
};
use crate::msbuild::{Evaluation, split_list};
use crate::nuget::{AssetsFile, Cache, JsonFiles, RestoreGraph};
use crate::plan::{Plan, unity};
use crate::sdk::{self, Packs};

const MAX_ROUNDS: usize = 16;

/// Loads a `.sln`, `.slnx`, `.slnf`, `.csproj`, a folder or a lone `.cs` file. `path` is absolute.
///
/// A project that fails costs only itself, and is reported in [`Solution::diagnostics`].
pub fn load(vfs: &Vfs, path: &Path, options: &LoadOptions) -> Result<Solution, LoadError> {
    let plan = Plan::new(vfs, path, options)?;
    let context = Context::new(vfs, options, &plan.directory);
    let mut drafts = projects::evaluate_all(&context, &plan);
    let mut linked = link_all(&context, &drafts);
    // Packages' build files can change a project's references, and which packages there are is
    // known only now. That never changes the packages, so each further round is for projects that
    // were not loaded before.
    for _ in 0..MAX_ROUNDS {
        if linked.iter().all(|it| it.corrected_references.is_none()) {
            break;
        }
        for Linked { node: (project, target), corrected_references, .. } in linked {
            if let Some(references) = corrected_references {
                drafts[project].targets[target].needs.projects = references;
            }
        }
        projects::add_referenced(&context, &plan, &mut drafts);
        linked = link_all(&context, &drafts);
    }

    let mut solution = Solution {
        path: plan.path.clone(),
        directory: plan.directory.clone(),
        enclosing: plan.enclosing.clone(),
        configuration: plan.configuration.clone(),
        packs_folder: context.installation.root.as_ref().map(|root| root.join("packs")),
        toolchain: context.installation.toolchain.clone(),
        selects_testing_platform: sdk::selects_testing_platform(&context),
        ..Solution::default()
    };
    report(
        &mut solution,
        DiagnosticKind::Warning,
        None,
        plan.problems.iter().cloned().chain(sdk::check_pin(&context)),
    );
    report(&mut solution, DiagnosticKind::Warning, None, check_configuration(&plan, &drafts));
    let ids: FxHashMap<_, _> =
        linked.iter().enumerate().map(|(id, it)| (it.node, CompilationId(id))).collect();
    for (index, draft) in drafts.iter().enumerate() {
        let compilations =
            (0..draft.targets.len()).filter_map(|target| ids.get(&(index, target)).copied());
        add_project(&mut solution, draft, compilations.collect());
    }
    for Linked { compilation, problems, .. } in linked {
        report(&mut solution, DiagnosticKind::Warning, Some(compilation.project), problems);
        solution.compilations.push(compilation);
    }
    if let Some(layout) = &plan.unity {
        adopt_new_scripts(&mut solution, layout);
    }
    solution.diagnostics.sort();
    solution.diagnostics.dedup();
    Ok(solution)
}

/// MSBuild takes any name for a configuration, so a misspelled one would silently change what `#if`
/// sees.
fn check_configuration(plan: &Plan, drafts: &[Draft]) -> Option<Problem> {
    let name = plan.configuration.to_lowercase();
    let declares = |target: &Target| {
        let mut conditions = target
            .evaluation
            .project
            .root
            .children
            .iter()
            .map(|group| group.attribute("Condition"));
        split_list(&target.evaluation.get("Configurations"))
            .any(|listed| listed.to_lowercase() == name)
            || conditions.any(|condition| {
                condition.to_lowercase().split(['\'', '|']).any(|part| part.trim() == name)
            })
    };
    let is_declared = matches!(name.as_str(), "debug" | "release")
        || plan.solution_has_configuration
        || drafts.iter().flat_map(|draft| &draft.targets).any(declares);
    (!is_declared).then(|| {
        let message = format!(
            "neither the solution nor a project declares the configuration {}",
            plan.configuration
        );
        Problem::new("unknown_configuration", message)
    })
}

fn add_project(solution: &mut Solution, draft: &Draft, compilations: Vec<CompilationId>) {
    let kind = match draft.status {
        ProjectStatus::Loaded => DiagnosticKind::Warning,
        ProjectStatus::Skipped => DiagnosticKind::Skipped,
        ProjectStatus::Failed => DiagnosticKind::Failure,
    };
    report(
        solution,
        kind,
        Some(ProjectId(solution.projects.len())),
        draft.problems.iter().cloned(),
    );
    let name = if draft.is_web_site { draft.path.file_name() } else { draft.path.file_stem() };
    // A folder with no project file gets a made-up one, which lies in it.
    let is_folder = draft.is_web_site || draft.path.parent() == Some(&draft.origin);
    let folder = draft.origin.parent().filter(|_| !is_folder).unwrap_or(&draft.origin);
    solution.projects.push(Project {
        name: name.unwrap_or_default().to_string_lossy().into_owned(),
        path: draft.origin.clone(),
        folder: folder.to_owned(),
        status: draft.status,
        is_web_site: draft.is_web_site,
        compilations,
    });
}

fn report(
    solution: &mut Solution,
    kind: DiagnosticKind,
    project: Option<ProjectId>,
    problems: impl IntoIterator<Item = Problem>,
) {
    solution.diagnostics.extend(problems.into_iter().map(|Problem { code, message }| Diagnostic {
        kind,
        code,
        project,
        message,
    }));
}

/// Gives each script that Unity has not yet written into a project to the assembly that it lies in.
fn adopt_new_scripts(solution: &mut Solution, layout: &unity::Layout) {
    let known: FxHashSet<_> =
        solution.compilations.iter().flat_map(|compilation| compilation.files.clone()).collect();
    for compilation in &mut solution.compilations {
        let scripts = layout.scripts.get(&compilation.assembly_name).into_iter().flatten();
        compilation.files.extend(scripts.filter(|script| !known.contains(*script)).cloned());
    }
}

/// What the compilations of one load share while they are put together.
struct Linker<'a> {
    graph: &'a Graph<'a>,
    cache: Cache<'a>,
    packs: Packs<'a>,
    assets: JsonFiles<AssetsFile>,
    restore_graphs: JsonFiles<RestoreGraph>,
}

struct Linked {
    node: graph::Node,
    compilation: Compilation,
    problems: Vec<Problem>,
    /// The project references as the build sees them, if it was linked with others.
    corrected_references: Option<Vec<ProjectNeed>>,
}

/// The compilations, each after those that it references.
fn link_all(context: &Context, drafts: &[Draft]) -> Vec<Linked> {
    let graph = Graph::new(context, drafts);
    let linker = Linker {
        graph: &graph,
        cache: Cache::new(context),
        packs: Packs::new(context),
        assets: JsonFiles::default(),
        restore_graphs: JsonFiles::default(),
    };
    graph.order.par_iter().map(|&node| linker.link(node)).collect()
}

impl Linker<'_> {
    fn link(&self, node: graph::Node) -> Linked {
        let (target, mut problems) = (self.graph.target(node), Vec::new());
        let reach: Reach = self.graph.reach(node, &mut problems);
        let packages = self.packages(node, &reach, &mut problems);
        let again = with_package_imports(target, &packages);
        let evaluated = again.as_ref().unwrap_or(&target.evaluation);
        let mut item_types = inputs::item_types(evaluated);
        item_types.extend(build_inputs::ITEM_TYPES);
        item_types.extend(warnings::ITEM_TYPES);
        let (changed, items) = evaluated.before_compile(&item_types);
        let corrected_references =
            again.as_ref().and_then(|again| target.needs.projects_with_build(again, &items));
        let before_compile = changed.as_ref().unwrap_or(evaluated);
        let switched = inputs::with_response_files(before_compile, &mut problems);
        let evaluation = switched.as_ref().unwrap_or(before_compile);
        let mut compilation = inputs::gather(target, evaluation, &items, &packages, &mut problems);
        compilation.project = ProjectId(node.0);
        let analyzers = target.needs.projects.iter().filter(|need| need.is_analyzer);
        compilation.analyzer_projects = analyzers.map(|need| need.path.clone()).collect();
        compilation.analyzer_files = items.of("Analyzer").iter().map(|item| item.path()).collect();
        compilation.is_restored = packages.is_restored;
        if evaluation.context.options.lists_data_files {
            compilation.data_files = inputs::data_files(evaluation);
        }
        self.add_references(&mut compilation, evaluation, &items, &reach, packages, &mut problems);
        self.apply_aliases_of_targets(&mut compilation, evaluated);
        self.apply_defines_of_targets(&mut compilation, evaluated, before_compile);
        compilation.build_inputs =
            build_inputs::gather(target, evaluated, evaluation, &items, &compilation.defines);
        compilation.is_test_project =
            inputs::is_test_project(evaluation, &items, &compilation.packages);
        if compilation.is_test_project {
            let projects =
                target.needs.projects.iter().filter_map(|need| need.path.file_stem()?.to_str());
            compilation.test_runner =
                crate::TestRunner::of(evaluation, &compilation.packages, projects);
        }
        problems.extend(evaluation.problems());
        Linked { node, compilation, problems, corrected_references }
    }
}

/// Packages can add properties and items, and which packages there are is known only from a first
/// evaluation.
fn with_package_imports<'a>(
    target: &Target<'a>,
    packages: &packages::Packages,
) -> Option<Evaluation<'a>> {
    let imports = packages.imports(target)?;
    Some(Evaluation::new(
        target.evaluation.context,
        target.evaluation.project.clone(),
        &target.properties,
        imports,
    ))
}
