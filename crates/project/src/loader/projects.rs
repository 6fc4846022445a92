//! Evaluates the planned projects and all that they reference, in parallel, once for each
//! framework.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_vfs::path;

use super::needs::Needs;
use crate::context::{Context, Problem, absence_of};
use crate::framework::{Family, Framework};
use crate::model::ProjectStatus;
use crate::msbuild::{Document, Evaluation, PackageImports, escape, split_list};
use crate::plan::{Plan, Properties};
use crate::sdk;

const MAX_FRAMEWORKS: usize = 100;

/// A project that is evaluated, but not yet linked to others.
pub struct Draft<'a> {
    pub path: PathBuf,
    /// The same for every spelling of `path`.
    pub identity: PathBuf,
    /// `path`, or what a project without a file was made from.
    pub origin: PathBuf,
    pub status: ProjectStatus,
    pub is_web_site: bool,
    /// F# and Visual Basic projects have them too, to say where their assemblies are built.
    pub targets: Vec<Target<'a>>,
    pub problems: Vec<Problem>,
}

/// A project's evaluation for one framework.
pub struct Target<'a> {
    /// The framework as the project spells it.
    pub alias: String,
    pub framework: Framework,
    pub properties: Properties,
    pub evaluation: Evaluation<'a>,
    pub needs: Needs,
    last_written: OnceLock<Option<SystemTime>>,
}

pub fn evaluate_all<'a>(context: &'a Context<'a>, plan: &Plan) -> Vec<Draft<'a>> {
    let planned = plan.projects.iter().map(|project| (&**project, None));
    let mut drafts = evaluate_new(context, plan, &[], planned);
    add_referenced(context, plan, &mut drafts);
    drafts
}

/// Adds the projects that the drafts reference, and those that they reference in turn.
pub fn add_referenced<'a>(context: &'a Context<'a>, plan: &Plan, drafts: &mut Vec<Draft<'a>>) {
    let mut followed = 0;
    while followed < drafts.len() {
        let targets = drafts[followed..].iter().flat_map(|draft| &draft.targets);
        let referenced = targets.flat_map(|target| {
            target.needs.projects.iter().map(|need| (&*need.path, Some(&target.evaluation)))
        });
        let evaluated = evaluate_new(context, plan, drafts, referenced);
        followed = drafts.len();
        drafts.extend(evaluated);
    }
}

/// Evaluates those of the `wanted` projects that are not `known`. Each comes with the project that
/// references it.
fn evaluate_new<'a, 'w>(
    context: &'a Context<'a>,
    plan: &Plan,
    known: &[Draft],
    wanted: impl Iterator<Item = (&'w Path, Option<&'w Evaluation<'w>>)>,
) -> Vec<Draft<'a>> {
    let mut seen: FxHashSet<_> = known.iter().map(|draft| draft.identity.clone()).collect();
    let mut is_new = |written: &Path| {
        !path::has_extension(written, "shproj") && seen.insert(context.identity(written))
    };
    let wave: Vec<_> = wanted.filter(|(written, _)| is_new(written)).collect();
    wave.into_par_iter()
        .map(|(written, referrer)| evaluate(context, plan, written, referrer))
        .collect()
}

fn evaluate<'a>(
    context: &'a Context<'a>,
    plan: &Plan,
    written: &Path,
    referrer: Option<&Evaluation>,
) -> Draft<'a> {
    let identity = context.identity(written);
    let mut problems = Vec::new();
    let synthetic = plan.synthetic.get(written);
    let path = context.locate(written, &mut problems).unwrap_or_else(|| written.to_owned());
    let origin = synthetic.map_or(&path, |synthetic| &synthetic.origin).clone();
    let is_csharp = synthetic.is_some() || path::has_extension(&path, "csproj");
    let is_managed = is_csharp
        || ["fsproj", "vbproj"].iter().any(|extension| path::has_extension(&path, extension));
    let read = || {
        synthetic.map_or_else(
            || read_project(context, &path),
            |synthetic| Ok(synthetic.document.clone()),
        )
    };
    let targets = if is_managed {
        read().map(|document| targets(context, &document, plan.properties_of(&identity, referrer)))
    } else {
        Ok(Vec::new())
    };
    // The only kind of project that a solution lists by its folder.
    let is_web_site = !is_managed && referrer.is_none() && context.vfs.is_dir(&path);
    let (status, targets) = match targets {
        _ if is_web_site => {
            let message =
                format!("{} is a Web Site, which has no project file", context.show(&path));
            problems = vec![Problem::new("web_site", message)];
            (ProjectStatus::Skipped, Vec::new())
        }
        targets if !is_csharp => {
            problems = vec![Problem::new(
                "not_csharp",
                format!("{} is not a C# project", context.show(&path)),
            )];
            (ProjectStatus::Skipped, targets.unwrap_or_default())
        }
        Ok(targets) => (ProjectStatus::Loaded, targets),
        Err(problem) => {
            problems = vec![problem];
            (ProjectStatus::Failed, Vec::new())
        }
    };
    Draft { path, identity, origin, status, is_web_site, targets, problems }
}

fn read_project(context: &Context, path: &Path) -> Result<Arc<Document>, Problem> {
    context
        .vfs
        .check_root(path)
        .map_err(|error| Problem::new("outside_root", error.to_string()))?;
    if !context.vfs.is_file(path) {
        return Err(Problem::new(
            "project_not_found",
            format!("{} {}", context.show(path), absence_of(path)),
        ));
    }
    context.document(path)
}

fn targets<'a>(
    context: &'a Context<'a>,
    document: &Arc<Document>,
    properties: Properties,
) -> Vec<Target<'a>> {
    let evaluate = |properties: &Properties| {
        Evaluation::new(context, document.clone(), properties, PackageImports::default())
    };
    let for_framework = |alias: &str| {
        let properties =
            [&properties[..], &[("TargetFramework".to_owned(), escape(alias).into_owned())]]
                .concat();
        Target::new(evaluate(&properties), properties)
    };
    let outer = evaluate(&properties);
    if !outer.sdk.has_props || !outer.is("TargetFramework", "") {
        return vec![Target::new(outer, properties)];
    }
    let listed = outer.get("TargetFrameworks");
    let mut seen = FxHashSet::default();
    let mut aliases: Vec<_> = split_list(&listed)
        .filter(|alias| seen.insert(alias.to_lowercase()))
        .take(MAX_FRAMEWORKS)
        .collect();
    if let Some(wanted) = &context.options.target_framework {
        let parsed: Vec<_> =
            aliases.iter().map(|alias| (Framework::parse(alias), *alias)).collect();
        let nearest = Framework::parse(wanted)
            .nearest(parsed.iter().map(|(framework, alias)| (framework, *alias)));
        aliases = nearest.map_or(aliases, |nearest| vec![nearest]);
    }
    if aliases.is_empty() {
        let target = for_framework("net10.0");
        target.evaluation.warn(Problem::new(
            "no_target_framework",
            "the project names no target framework, so net10.0 is assumed",
        ));
        return vec![target];
    }
    aliases.into_par_iter().map(for_framework).collect()
}

impl<'a> Target<'a> {
    fn new(evaluation: Evaluation<'a>, properties: Properties) -> Self {
        let framework = sdk::framework_of(&evaluation);
        let alias = Some(evaluation.get("TargetFramework"))
            .filter(|alias| !alias.is_empty())
            .unwrap_or_else(|| framework.moniker());
        if evaluation.sdk.has_props && matches!(framework.family, Family::Any | Family::Other(_)) {
            evaluation.warn(Problem::new(
                "unknown_framework",
                format!("the target framework {alias} is unknown"),
            ));
        }
        Target {
            alias,
            framework,
            properties,
            needs: Needs::of(&evaluation),
            evaluation,
            last_written: OnceLock::new(),
        }
    }

    /// When the project's file, or one that it imports, was last written.
    pub fn last_written(&self) -> Option<SystemTime> {
        *self.last_written.get_or_init(|| self.evaluation.last_written())
    }
}
