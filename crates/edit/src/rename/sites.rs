//! The names to replace.

use std::collections::BTreeSet;

use sharpsight_navigation::{AnalysisError, At, Filter, Location, Scope};
use sharpsight_semantic::{FileId, Role, Symbol, Usage, Use};
use sharpsight_syntax::{Span, identifier_at, is_keyword};
use sharpsight_workspace::{BodyFacts, Control, Snapshot};

use super::group::{Group, Spot, name_at, spot};
use super::{Conflict, Edits, NameEdit};

pub(super) struct Sites<'s> {
    pub edits: Edits<'s>,
    /// Names that stand for overloads that keep their name too, as in `nameof`.
    pub shared: BTreeSet<Spot<'s>>,
    pub conflicts: Vec<Conflict>,
    /// All that can see one of the symbols.
    pub files: Vec<FileId>,
}

impl<'s> Edits<'s> {
    /// Replaces the name at a place, if it is `old` there, in the spelling that the place needs.
    pub fn add(&mut self, snapshot: &'s Snapshot, file: FileId, at: u32, old: &str, new: &str) {
        self.add_spelled(snapshot, (file, at), old, new, true);
    }

    fn add_spelled(
        &mut self,
        snapshot: &'s Snapshot,
        (file, at): At,
        old: &str,
        new: &str,
        is_code: bool,
    ) {
        let document = snapshot.outline(file).text();
        let Some((span, _)) = identifier_at(document, at).filter(|(_, name)| name == old) else {
            return;
        };
        let (source, offset) = snapshot.written_at(file, at);
        let respelling =
            snapshot.source(file).origin.as_ref().and_then(|origin| origin.map.respelling(at));
        let (length, text) = match respelling {
            Some((spelling, length)) => (length, spelling.of(new)),
            None if !snapshot.is_written(file, at) => return,
            None => {
                let had_spare_mark = document[span.range()].starts_with('@') && !is_keyword(old);
                let is_marked =
                    is_code && is_keyword(new) && !source.relative_path.ends_with("xaml")
                        || had_spare_mark;
                (span.len(), format!("{}{new}", if is_marked { "@" } else { "" }))
            }
        };
        self.put(
            Location::new(snapshot, file, at),
            source,
            Span::new(offset, offset + length),
            text,
        );
    }

    pub fn put(
        &mut self,
        location: Location<'s>,
        source: &'s sharpsight_workspace::SourceFile,
        span: Span,
        text: String,
    ) {
        self.0.insert((&source.path, span.start), NameEdit { location, source, span, text });
    }
}

pub(super) fn find<'s>(group: &Group<'s>, control: &Control) -> Result<Sites<'s>, AnalysisError> {
    let (snapshot, subject) = (group.snapshot, group.members[0].entity);
    let files = match (subject.symbol, subject.declared_at) {
        (Symbol::Local { .. } | Symbol::LambdaParameter { .. }, Some((file, _))) => {
            snapshot.source(file).ids.clone()
        }
        _ => Scope::seeing(snapshot, group.members.iter().map(|member| member.entity)).files(),
    };
    let mut sites =
        Sites { edits: Edits::default(), shared: BTreeSet::new(), conflicts: Vec::new(), files };
    for &at in &group.declarations {
        let name = name_at(snapshot, at).unwrap_or_default();
        group
            .new_name_at(at, &name)
            .into_iter()
            .for_each(|new| sites.edits.add(snapshot, at.0, at.1, &name, new));
    }
    let filter = Filter::of_words(group.words(|member| &member.old));
    let named = |site: &sharpsight_semantic::BodySite, facts: &'s BodyFacts| {
        let file = site.place.file;
        let judged = facts.uses.chunk_by(|a, b| a.at == b.at).flat_map(|here| {
            let renamed = |found: &Use| names_of(group, file, found);
            let is_shared = here.iter().any(|it| {
                it.usage == Usage::NameOf && it.role == Role::Name && renamed(it).is_none()
            });
            here.iter().filter_map(move |found| Some((file, found, renamed(found)?, is_shared)))
        });
        judged.collect()
    };
    for (file, found, (old, new), is_shared) in
        filter.scan(snapshot, &sites.files, control, named)?
    {
        let at = (file, found.site.start);
        if is_shared {
            sites.shared.insert(spot(snapshot, at));
            continue;
        }
        let is_in_xml_name = found.role == Role::Doc
            && !matches!(
                found.target,
                Ok(Symbol::Type(_) | Symbol::Member(_) | Symbol::Namespace(_))
            );
        sites.edits.add_spelled(snapshot, at, old, new, !is_in_xml_name);
        if let Some(short) = old.strip_suffix("Attribute").filter(|_| subject.is_type()) {
            sites.edits.add(
                snapshot,
                file,
                at.1,
                short,
                new.strip_suffix("Attribute").filter(|it| !it.is_empty()).unwrap_or(new),
            );
        }
    }
    let is_build_output = |edit: &NameEdit| edit.source.is_generated;
    if !group.declarations.is_empty()
        && group.declarations.iter().all(|&(file, _)| snapshot.source(file).is_generated)
    {
        sites.conflicts.extend(subject.location().map(|at| {
            Conflict::at(
                at,
                "a build generates this declaration: rename it in the generator's input".to_owned(),
            )
        }));
    }
    sites
        .edits
        .0
        .values()
        .filter(|edit| is_build_output(edit))
        .for_each(|edit| _ = sites.shared.insert((&edit.source.path, edit.span.start)));
    sites.edits.0.retain(|_, edit| !is_build_output(edit));
    Ok(sites)
}

/// A call that does not bind still names the group if all its candidates are of it.
fn names_of<'g>(group: &'g Group, file: FileId, found: &Use) -> Option<(&'g str, &'g str)> {
    let at = (file, found.site.start);
    match &found.target {
        Ok(_) if found.role == Role::Var => None,
        Ok(symbol) => group.names_of(*symbol, at),
        Err(failure) => {
            let names: Option<Vec<_>> = failure
                .candidates
                .iter()
                .map(|&id| group.names_of(group.snapshot.model().symbol_of(id), at))
                .collect();
            names?.first().copied()
        }
    }
}
