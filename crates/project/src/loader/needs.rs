//! What a project asks for: other projects, packages and shared frameworks, and how far each flows to its consumers.

use std::path::PathBuf;

use crate::msbuild::{Evaluation, Item, Items};
use crate::nuget::{Assets, Range, Request};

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
}

pub struct ProjectNeed {
    pub path: PathBuf,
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
    pub flow: Flow,
}

/// What a reference brings to its own project, and what of that it passes on.
#[derive(Clone, Copy)]
pub struct Flow {
    pub own: Assets,
    /// `None` if consumers do not learn of the reference at all.
    pub passed_on: Option<Assets>,
}

impl Flow {
    fn of(item: &Item) -> Flow {
        let own = Assets::parse(&item.get("IncludeAssets"), Assets::ALL)
            .without(Assets::parse(&item.get("ExcludeAssets"), Assets::NONE));
        let private = Assets::parse(&item.get("PrivateAssets"), Assets::BUILD.with(Assets::CONTENT));
        Flow { own, passed_on: (private != Assets::ALL).then(|| own.without(private)) }
    }
}

pub fn aliases_of(item: &Item) -> Vec<String> {
    let written = item.get("Aliases");
    let aliases: Vec<_> =
        written.split([',', ';']).map(str::trim).filter(|alias| !alias.is_empty()).map(str::to_owned).collect();
    if aliases == ["global"] { Vec::new() } else { aliases }
}

impl Needs {
    pub fn of(evaluation: &Evaluation) -> Needs {
        let items = evaluation.items(&[
            "ProjectReference",
            "PackageReference",
            "PackageVersion",
            "GlobalPackageReference",
            "FrameworkReference",
        ]);
        let packages = package_needs(&items);
        let pins =
            items.of("PackageVersion").iter().filter(|_| evaluation.is_true("CentralPackageTransitivePinningEnabled"));
        let pins = pins.map(|item| Request {
            name: item.identity.clone(),
            range: Range::parse(&item.get("Version")),
            assets: Assets::ALL,
        });
        let shared = items
            .of("FrameworkReference")
            .iter()
            .map(|item| (item.identity.clone(), Flow::of(item).passed_on.is_some()));
        let is_sdk_style = evaluation.sdk.has_props;
        let is_unity = is_generated_by_unity(evaluation);
        Needs {
            projects: items
                .of("ProjectReference")
                .iter()
                .map(|item| project_need(evaluation, item, is_unity))
                .collect(),
            pins: pins.collect(),
            shared_frameworks: shared.collect(),
            sees_transitive_projects: is_sdk_style
                && !is_unity
                && !evaluation.is_true("DisableTransitiveProjectReferences"),
            uses_package_graph: is_sdk_style
                || !packages.is_empty()
                || evaluation.is("RestoreProjectStyle", "PackageReference"),
            packages,
        }
    }
}

fn is_generated_by_unity(evaluation: &Evaluation) -> bool {
    !evaluation.is("UnityProjectGenerator", "") || evaluation.get("DefineConstants").contains("UNITY_5_3_OR_NEWER")
}

fn project_need(evaluation: &Evaluation, item: &Item, is_unity: bool) -> ProjectNeed {
    // An Aspire host starts the projects that it references. Unity's projects are for editors alone,
    // and turn the output off only to keep those from building.
    let is_resource = evaluation.is_true("IsAspireHost") && !item.is("IsAspireProjectResource", "false");
    let default = if is_resource { "false" } else { "true" };
    let output = Some(item.get("ReferenceOutputAssembly")).filter(|value| !value.is_empty());
    let framework = item.get("SetTargetFramework").split_once('=').map(|(_, alias)| alias.trim().to_owned());
    ProjectNeed {
        path: item.path(),
        aliases: aliases_of(item),
        is_compiled_against: is_unity || output.as_deref().unwrap_or(default).eq_ignore_ascii_case("true"),
        is_analyzer: item.is("OutputItemType", "Analyzer"),
        framework,
        flow: Flow::of(item),
    }
}

fn package_needs(items: &Items) -> Vec<PackageNeed> {
    let central = |name: &str| items.of("PackageVersion").iter().rfind(|item| item.identity.eq_ignore_ascii_case(name));
    let need = |item: &Item, flow| {
        let own = ["VersionOverride", "Version"].iter().find_map(|name| Range::parse(&item.get(name)));
        PackageNeed {
            name: item.identity.clone(),
            range: own.or_else(|| Range::parse(&central(&item.identity)?.get("Version"))),
            aliases: aliases_of(item),
            wants_path_property: item.is("GeneratePathProperty", "true"),
            flow,
        }
    };
    let tools_only = Flow { own: Assets::ALL.without(Assets::COMPILE), passed_on: None };
    // A reference that an SDK adds gives way to the project's own.
    let (implicit, written): (Vec<_>, Vec<_>) =
        items.of("PackageReference").iter().partition(|item| item.is("IsImplicitlyDefined", "true"));
    let own = written.into_iter().chain(implicit).map(|item| need(item, Flow::of(item)));
    let mut needs: Vec<_> =
        own.chain(items.of("GlobalPackageReference").iter().map(|item| need(item, tools_only))).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    needs.retain(|need| seen.insert(need.name.to_lowercase()));
    needs
}
