//! What a project asks for: other projects, packages and shared frameworks, and how far each flows
//! to its consumers.

use std::path::PathBuf;

use crate::discovery;
use crate::msbuild::{Evaluation, Item, Items};
use crate::nuget::{Assets, Flow, Range, Request};

pub struct Needs {
    pub projects: Vec<ProjectNeed>,
    pub packages: Vec<PackageNeed>,
    /// Central versions that also hold for transitive packages.
    pub pins: Vec<Request>,
    /// Each with whether it flows to consumers.
    pub shared_frameworks: Vec<(String, bool)>,
    /// Whether the compiler also sees what the referenced projects reference.
    pub sees_transitive_projects: bool,
    /// Whether NuGet's graph applies at all, as it does not with `packages.config`.
    pub uses_package_graph: bool,
    /// Whether a restore may see references that are not among these, or see them otherwise.
    pub is_incomplete: bool,
}

/// A restore evaluates a project without its packages' build files, and a build with them. So a
/// reference whose condition reads a package's property may count for only one of the two.
#[derive(Clone, Copy, PartialEq)]
pub enum SeenBy {
    Both,
    Restore,
    Build,
}

#[derive(Clone, PartialEq)]
pub struct ProjectNeed {
    pub path: PathBuf,
    pub seen_by: SeenBy,
    pub aliases: Vec<String>,
    /// False for a project that is only built first, or run as an analyzer.
    pub is_compiled_against: bool,
    pub is_analyzer: bool,
    /// The framework that the reference insists on.
    pub framework: Option<String>,
    pub flow: Flow,
}

pub struct PackageNeed {
    pub name: String,
    pub range: Option<Range>,
    pub aliases: Vec<String>,
    pub wants_path_property: bool,
    /// Whether an SDK adds it.
    pub is_implicit: bool,
    pub flow: Flow,
}

fn flow_of(item: &Item) -> Flow {
    Flow::written(
        &item.get("IncludeAssets"),
        &item.get("ExcludeAssets"),
        &item.get("PrivateAssets"),
    )
}

impl Needs {
    pub fn of(evaluation: &Evaluation) -> Needs {
        let items = evaluation.for_restore(&[
            "ProjectReference",
            "PackageReference",
            "PackageVersion",
            "GlobalPackageReference",
            "FrameworkReference",
        ]);
        let is_central = evaluation.is_true("ManagePackageVersionsCentrally");
        let takes_global =
            is_central && !evaluation.is("RestoreEnableGlobalPackageReference", "false");
        let packages = package_needs(&items, takes_global);
        let is_pinning = is_central && evaluation.is_true("CentralPackageTransitivePinningEnabled");
        let pins = if is_pinning { items.of("PackageVersion") } else { &[] };
        let pins = pins.iter().map(|item| Request {
            name: item.identity.clone(),
            range: Range::parse(&item.get("Version")),
            assets: Assets::ALL,
        });
        let shared = items
            .of("FrameworkReference")
            .iter()
            .map(|item| (item.identity.clone(), flow_of(item).passed_on.is_some()));
        let is_sdk_style = evaluation.sdk.has_props;
        let is_unity = is_generated_by_unity(evaluation);
        Needs {
            projects: project_needs(evaluation, &items),
            pins: pins.collect(),
            shared_frameworks: shared.collect(),
            sees_transitive_projects: is_sdk_style
                && !is_unity
                && !evaluation.is_true("DisableTransitiveProjectReferences"),
            uses_package_graph: is_sdk_style
                || !packages.is_empty()
                || evaluation.is("RestoreProjectStyle", "PackageReference"),
            // The SDKs of other languages add packages of their own, such as FSharp.Core.
            is_incomplete: evaluation.sdk.is_incomplete
                || evaluation.hides_references()
                || !evaluation.is("Language", "C#"),
            packages,
        }
    }

    /// The project references with those of the build merged in, if that changes them. `evaluation`
    /// and `items` are the build's.
    pub fn projects_with_build(
        &self,
        evaluation: &Evaluation,
        items: &Items,
    ) -> Option<Vec<ProjectNeed>> {
        let mut of_build = project_needs(evaluation, items);
        let mut merged = Vec::new();
        for own in self.projects.iter().filter(|own| own.seen_by != SeenBy::Build) {
            let is_same = |it: &ProjectNeed| {
                it.path == own.path && it.is_compiled_against == own.is_compiled_against
            };
            merged.push(match of_build.iter().position(is_same) {
                Some(at) => ProjectNeed { flow: own.flow, ..of_build.remove(at) },
                None => ProjectNeed { seen_by: SeenBy::Restore, ..own.clone() },
            });
        }
        merged.extend(
            of_build.into_iter().map(|need| ProjectNeed { seen_by: SeenBy::Build, ..need }),
        );
        (merged != self.projects).then_some(merged)
    }
}

fn is_generated_by_unity(evaluation: &Evaluation) -> bool {
    !evaluation.is("UnityProjectGenerator", "")
        || evaluation.get("DefineConstants").contains("UNITY_5_3_OR_NEWER")
}

fn project_needs(evaluation: &Evaluation, items: &Items) -> Vec<ProjectNeed> {
    let is_unity = is_generated_by_unity(evaluation);
    items
        .of("ProjectReference")
        .iter()
        .map(|item| project_need(evaluation, item, is_unity))
        .collect()
}

/// The referenced file. A file-based app may name the folder that holds it.
fn referenced_file(evaluation: &Evaluation, item: &Item) -> PathBuf {
    let place = item.path();
    if !evaluation.is_true("FileBasedProgram") {
        return place;
    }
    let entries = evaluation.context.vfs.list(&place).unwrap_or_default();
    let inside = entries
        .iter()
        .map(|entry| place.join(&entry.name))
        .find(|file| discovery::is_project(file));
    inside.unwrap_or(place)
}

fn project_need(evaluation: &Evaluation, item: &Item, is_unity: bool) -> ProjectNeed {
    // An Aspire host starts the projects that it references. Unity's projects are for editors
    // alone, and turn the output off only to keep those from building.
    let is_resource =
        evaluation.is_true("IsAspireHost") && !item.is("IsAspireProjectResource", "false");
    let default = if is_resource { "false" } else { "true" };
    let output = Some(item.get("ReferenceOutputAssembly")).filter(|value| !value.is_empty());
    let framework =
        item.get("SetTargetFramework").split_once('=').map(|(_, alias)| alias.trim().to_owned());
    ProjectNeed {
        path: referenced_file(evaluation, item),
        seen_by: SeenBy::Both,
        aliases: item.aliases(),
        is_compiled_against: is_unity
            || output.as_deref().unwrap_or(default).eq_ignore_ascii_case("true"),
        is_analyzer: item.is("OutputItemType", "Analyzer"),
        framework,
        flow: flow_of(item),
    }
}

fn package_needs(items: &Items, takes_global: bool) -> Vec<PackageNeed> {
    let central = |name: &str| {
        items.of("PackageVersion").iter().find(|item| item.identity.eq_ignore_ascii_case(name))
    };
    let need = |item: &Item, flow| {
        let own =
            ["VersionOverride", "Version"].iter().find_map(|name| Range::parse(&item.get(name)));
        PackageNeed {
            name: item.identity.clone(),
            range: own.or_else(|| Range::parse(&central(&item.identity)?.get("Version"))),
            aliases: item.aliases(),
            wants_path_property: item.is("GeneratePathProperty", "true"),
            is_implicit: item.is("IsImplicitlyDefined", "true"),
            flow,
        }
    };
    let tools_only = Flow::written("runtime;build;native;contentFiles;analyzers", "", "all");
    let global = if takes_global { items.of("GlobalPackageReference") } else { &[] };
    // A reference that an SDK adds gives way to the project's own.
    let (implicit, written): (Vec<_>, Vec<_>) = items
        .of("PackageReference")
        .iter()
        .partition(|item| item.is("IsImplicitlyDefined", "true"));
    let own = written.into_iter().chain(implicit).map(|item| need(item, flow_of(item)));
    let mut needs: Vec<_> = own.chain(global.iter().map(|item| need(item, tools_only))).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    needs.retain(|need| seen.insert(need.name.to_lowercase()));
    needs
}
