//! The uses that only another configuration, or another solution of the repository, compiles.
//!
//! Where such code spells the old name, the rename is planned and proved there too. A mention that
//! is bound there is settled, whether it means the symbol or not.

use std::collections::BTreeSet;
use std::path::PathBuf;

use sharpsight_frameworks::{Mention, MentionKind, Site};
use sharpsight_navigation::{AnalysisError, Entity, ErrorKind, select_to_edit};
use sharpsight_project::LoadOptions;
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Snapshot};

use super::{Conflict, Proved, RenameOptions, prove};

const CONFIGURATIONS: [&str; 2] = ["Debug", "Release"];

/// Adds to `here` the edits and conflicts of the other views, and takes from its mentions what
/// those have bound.
pub(super) fn follow(
    here: &mut Proved,
    options: RenameOptions,
    control: &Control,
) -> Result<(), AnalysisError> {
    let snapshot = here.group.snapshot;
    let own_options = snapshot.evaluation().0;
    let project_of = |mention: &Mention| match &mention.kind {
        MentionKind::Code(project) => Some(project.clone()),
        _ => None,
    };
    let projects: BTreeSet<Option<PathBuf>> =
        here.outside.mentions.iter().filter_map(project_of).collect();
    for project in projects {
        let own = snapshot.solution().configuration.as_str();
        let others = CONFIGURATIONS.into_iter().filter(|other| !other.eq_ignore_ascii_case(own));
        for configuration in project.iter().map(|_| own).chain(others) {
            if !here
                .outside
                .mentions
                .iter()
                .any(|mention| project_of(mention).as_ref() == Some(&project))
            {
                break;
            }
            control.report("Renaming in another solution or configuration");
            let load = LoadOptions {
                configuration: Some(configuration.to_owned()),
                ..own_options.clone()
            };
            let view = match &project {
                Some(project) => snapshot.beside(project, &load, control),
                None => snapshot.with_options(&load, control),
            };
            control.check()?;
            // What cannot be loaded or planned there stays a mention, and so a risk.
            if let Ok(view) = view {
                add_view(here, &view, options, control)?;
            }
        }
    }
    Ok(())
}

fn add_view(
    here: &mut Proved,
    view: &Snapshot,
    options: RenameOptions,
    control: &Control,
) -> Result<(), AnalysisError> {
    let snapshot = here.group.snapshot;
    let Some(subject) = counterpart(here.group.subject(), view, control) else { return Ok(()) };
    let there = match prove(subject, &here.group.new, options, control) {
        Err(error) if error.kind == ErrorKind::CannotRename => return Ok(()),
        planned => planned?,
    };
    for edit in there.sites.edits.in_sources.values() {
        let site = Site::in_source(snapshot, edit.source, edit.span);
        here.sites.edits.replace_as_read(
            snapshot,
            &site,
            edit.text.clone(),
            edit.source.code_page,
        )?;
    }
    let relative = |file: &str| snapshot.relative(&path::join(&view.solution().directory, file));
    here.conflicts
        .extend(there.conflicts.into_iter().map(|it| Conflict { file: relative(&it.file), ..it }));
    let is_in_doubt = |site: &Site| {
        there.leftovers.iter().any(|it| {
            it.line == site.line && it.cause.is_of_use() && relative(&it.file) == site.file
        })
    };
    here.outside.mentions.retain(|Mention { kind, site, .. }| {
        !matches!(kind, MentionKind::Code(_)) || !compiles(view, site) || is_in_doubt(site)
    });
    Ok(())
}

/// The symbol that another snapshot has at the place of an entity's declaration.
fn counterpart<'v>(entity: Entity, view: &'v Snapshot, control: &Control) -> Option<Entity<'v>> {
    let selector = match entity.location() {
        Some(at) => {
            let file = view.relative(&path::join(&entity.snapshot.solution().directory, at.file));
            format!("{file}:{}:{}", at.line, at.column)
        }
        None => entity.id()?,
    };
    select_to_edit(view, &selector, None, control).ok()
}

/// Whether a snapshot has a site as active code, or as markup.
fn compiles(view: &Snapshot, site: &Site) -> bool {
    let is_active = |&file: &_| {
        !view.outline(file).inactive_spans().iter().any(|span| span.contains(site.start))
    };
    view.markup().iter().any(|file| file.path == site.path)
        || view.files().iter().any(|file| file.path == site.path && file.ids.iter().any(is_active))
}
