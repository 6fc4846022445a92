//! Whether a restore still fits its project. Only what reaches the compiler counts: after a new
//! `PrivateAssets` the project's own restore is as good as before, and those of its consumers are
//! not.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Linker;
use super::graph::{Node, Reach};
use super::needs::{Needs, PackageNeed, SeenBy};
use super::packages::restore_file;
use super::projects::Target;
use crate::msbuild::split_aliases;
use crate::nuget::{Assets, Flow, FrameworkSpec, Range, Restore, is_platform_package};

/// How a project stands to the one whose restore is checked.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Own,
    Referenced,
}

impl Role {
    /// What a reference of the project can give to the compiler. `None` if the restore does not
    /// learn of it.
    fn gift(self, flow: Flow) -> Option<Assets> {
        let assets = if self == Role::Own { Some(flow.own) } else { flow.passed_on };
        assets.map(|assets| assets.within(Assets::COMPILER_INPUTS))
    }
}

fn reference_to(name: &str) -> String {
    format!("the reference to {name}")
}

impl Linker<'_> {
    /// The first thing that the restore does not match, such as "the reference to Serilog".
    pub(super) fn change_since(
        &self,
        restore: &Restore,
        node: Node,
        reach: &Reach,
    ) -> Option<String> {
        let target = self.graph.target(node);
        changed_setting(target, restore)
            .or_else(|| self.changed_reference(node, restore.spec, Role::Own))
            .or_else(|| restore.lacks(&reach.declarers).map(reference_to))
            .or_else(|| self.dropped_package(restore, target, reach).map(reference_to))
            .or_else(|| {
                restore
                    .repinned(&target.needs.pins)
                    .map(|name| format!("the central version of {name}"))
            })
            .or_else(|| self.change_in_referenced_project(restore, target, reach))
    }

    /// A package that the referenced projects no longer pass on.
    fn dropped_package<'r>(
        &self,
        restore: &'r Restore,
        target: &Target,
        reach: &Reach,
    ) -> Option<&'r str> {
        let referenced = || reach.restored_with.iter().map(|&node| &self.graph.target(node).needs);
        if target.needs.is_incomplete || referenced().any(|needs| needs.is_incomplete) {
            return None;
        }
        restore.surplus(|name| {
            reach.declarers.iter().any(|project| project.request(name).is_some())
                || referenced()
                    .flat_map(|needs| &needs.pins)
                    .any(|pin| pin.name.eq_ignore_ascii_case(name))
        })
    }

    /// The assets file says little of what the referenced projects asked for. The restore's graph
    /// says all, but is several times as large, so it is read only when one of them was written
    /// after it.
    fn change_in_referenced_project(
        &self,
        restore: &Restore,
        target: &Target,
        reach: &Reach,
    ) -> Option<String> {
        let (context, file) =
            (target.evaluation.context, restore_file(&target.evaluation, "dgspec.json"));
        let restored_at = Some(context.vfs.stamp(&file)?.modified);
        let is_newer = |node: &Node| self.graph.target(*node).last_written() >= restored_at;
        let newer: Vec<_> = reach.restored_with.iter().copied().filter(is_newer).collect();
        if newer.is_empty() {
            return None;
        }
        let recorded = self.restore_graphs.get(context, &file)?.ok()?;
        let specs = recorded.projects_around(restore.spec, target.evaluation.directory());
        let specs: FxHashMap<_, _> =
            specs.map(|(path, spec)| (context.identity(&path), spec)).collect();
        newer.into_iter().find_map(|node| {
            let other = self.graph.target(node);
            let project = &other.evaluation.project.path;
            if !other.needs.uses_package_graph {
                return None;
            }
            let spec = specs.get(&context.identity(project))?;
            let change = match spec.of(&other.evaluation.get("TargetFramework"), &other.framework) {
                Some(spec) => self.changed_reference(node, spec, Role::Referenced),
                None => Some(format!("the framework {}", other.alias)),
            };
            Some(format!("{} in {}", change?, context.show(project)))
        })
    }

    fn changed_reference(&self, node: Node, spec: FrameworkSpec, role: Role) -> Option<String> {
        let needs = &self.graph.target(node).needs;
        let name =
            changed_package(needs, spec, role).or_else(|| self.changed_project(node, spec, role));
        // A build reads the project's own framework references from the project, and the others
        // from the restore.
        let name = match name {
            None if role == Role::Referenced => changed_shared_framework(needs, spec),
            name => name,
        };
        name.as_deref().map(reference_to)
    }

    fn changed_project(&self, node: Node, spec: FrameworkSpec, role: Role) -> Option<String> {
        let Target { evaluation, needs, .. } = self.graph.target(node);
        if evaluation.hides_references() {
            return None;
        }
        let context = evaluation.context;
        let recorded = spec.projects(evaluation.directory())?;
        let recorded: Vec<(PathBuf, _)> =
            recorded.iter().map(|(path, flow)| (context.identity(path), *flow)).collect();
        let name =
            |project: &Path| project.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut seen = BTreeSet::new();
        for need in self.graph.restored_references(node) {
            let identity = context.identity(&need.path);
            let before = recorded
                .iter()
                .find(|(own, _)| *own == identity)
                .and_then(|(_, flow)| role.gift(*flow));
            // Of two references to one project, a restore takes the first.
            if seen.insert(identity) && before != role.gift(need.flow) {
                return Some(name(&need.path));
            }
        }
        let is_kept = |identity: &Path| {
            let mut kept = needs
                .projects
                .iter()
                .filter(|it| it.seen_by != SeenBy::Build && it.is_compiled_against);
            needs.is_incomplete || kept.any(|need| context.identity(&need.path) == identity)
        };
        let dropped = recorded
            .iter()
            .find(|(identity, flow)| role.gift(*flow).is_some() && !is_kept(identity));
        dropped.map(|(identity, _)| name(identity))
    }
}

/// A change that a build cannot make up for, though the references are the same.
fn changed_setting(target: &Target, restore: &Restore) -> Option<String> {
    let evaluation = &target.evaluation;
    let runtime = evaluation.get("RuntimeIdentifier");
    // This machine's own runtime may have a name that only the SDK knows, such as `linux-musl-x64`.
    let is_inferred = evaluation.is_true("UseCurrentRuntimeIdentifier");
    let has_runtime =
        restore.runtimes().any(|own| is_inferred || own.eq_ignore_ascii_case(&runtime));
    if evaluation.sdk.has_props && !runtime.is_empty() && !has_runtime {
        return Some(format!("the runtime {runtime}"));
    }
    // The files that import the packages' build logic are named after the project.
    let former_name = restore.spec.file_name();
    let is_renamed = !former_name.is_empty()
        && !evaluation.get("MSBuildProjectFile").eq_ignore_ascii_case(former_name);
    (is_renamed && !evaluation.context.vfs.is_file(&restore_file(evaluation, "g.props")))
        .then(|| "the name of the project's file".to_owned())
}

fn changed_package(needs: &Needs, spec: FrameworkSpec, role: Role) -> Option<String> {
    let is_changed = |need: &&PackageNeed| {
        let Some(before) = spec.package(&need.name) else {
            // An SDK may give a version that was not evaluated here. Otherwise a restore would now
            // fail for want of one.
            let is_certain = need.range.is_some() || !need.is_implicit && !needs.is_incomplete;
            return role.gift(need.flow).is_some()
                && is_certain
                && !is_platform_package(&need.name);
        };
        let has_other_version = need.range.is_some() && Range::parse(&before.version) != need.range;
        if has_other_version && role.gift(need.flow).is_some() {
            return true;
        }
        if need.is_implicit || before.auto_referenced {
            return false;
        }
        let lacks_path = need.wants_path_property && !before.generate_path_property;
        role.gift(need.flow) != role.gift(before.flow())
            || role == Role::Own && (lacks_path || need.aliases != split_aliases(&before.aliases))
    };
    if let Some(changed) = needs.packages.iter().find(is_changed) {
        return Some(changed.name.clone());
    }
    let (dropped, _) = spec.packages().iter().find(|(name, before)| {
        let is_kept = needs.packages.iter().any(|need| need.name.eq_ignore_ascii_case(name));
        let is_from_sdk =
            before.auto_referenced || needs.is_incomplete || is_platform_package(name);
        !is_kept && !is_from_sdk && role.gift(before.flow()).is_some()
    })?;
    Some(dropped.clone())
}

fn changed_shared_framework(needs: &Needs, spec: FrameworkSpec) -> Option<String> {
    let is_changed = |family: &&str| {
        let is_member = |name: &str| name.to_lowercase().starts_with(&family.to_lowercase());
        let is_passed_on =
            needs.shared_frameworks.iter().any(|(name, flows)| *flows && is_member(name));
        is_passed_on != spec.public_frameworks().any(is_member)
            && (is_passed_on || !needs.is_incomplete)
    };
    ["Microsoft.AspNetCore.App", "Microsoft.WindowsDesktop.App"]
        .into_iter()
        .find(is_changed)
        .map(str::to_owned)
}
