//! Takes a selection out of the text, with what only served it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sharpsight_frameworks::Site;
use sharpsight_navigation::{Entity, Reference, ReferenceKind};
use sharpsight_semantic::Symbol;
use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::registrations::Call;
use super::selection::Selection;
use crate::change::{Fate, Original, Part};
use crate::code::declarations::Declaration;
use crate::code::layout::{line_after, line_before};
use crate::code::{Document, extent};
use crate::refactor::Plan;
use crate::{Conflict, EditError};

struct Removal<'a, 'r, 's> {
    selection: &'a Selection<'r, 's>,
    plan: &'a mut Plan,
    /// The code that goes, by file.
    gone: BTreeMap<PathBuf, Vec<Span>>,
}

pub(super) fn remove(selection: &Selection, plan: &mut Plan) -> Result<(), EditError> {
    let mut removal = Removal { selection, plan, gone: BTreeMap::new() };
    let outermost = selection.outermost();
    for &entity in &outermost {
        for declaration in Declaration::all_of(entity) {
            removal.declaration(entity, &declaration)?;
        }
    }
    let mut calls = Vec::new();
    for &entity in &outermost {
        for reference in selection.outer_uses(entity)? {
            match reference.kind {
                ReferenceKind::Doc => removal.doc_reference(entity, reference)?,
                ReferenceKind::Using => removal.directive(reference),
                _ => calls.extend(Call::around(selection, reference.location)?),
            }
        }
    }
    removal.registrations(&calls)?;
    removal.tidy_files()
}

impl<'s> Removal<'_, '_, 's> {
    fn take_out(&mut self, part: Part) {
        self.gone.entry(part.file.path.clone()).or_default().push(part.span);
        self.plan.change.take_out(part);
    }

    fn replace(&mut self, part: Part, text: &str) {
        self.gone.entry(part.file.path.clone()).or_default().push(part.span);
        self.plan.change.replace(part, text);
    }

    fn declaration(
        &mut self,
        entity: Entity<'s>,
        declaration: &Declaration<'s>,
    ) -> Result<(), EditError> {
        let (document, node) = (&declaration.document, declaration.node());
        if declaration.is_whole_markup() {
            self.delete_with_companions(&document.original.path);
            return Ok(());
        }
        declaration.check_parsed()?;
        let goes = |node: Node| {
            Entity::around(document.snapshot, document.file, node.span().start)
                .is_some_and(|it| self.selection.has(it))
        };
        match node.shape() {
            Shape::EnumMember { .. } => return self.enum_member(entity, document, node),
            Shape::Field { declarators, .. } if declarators.len() > 1 => {
                let is_gone = |it: Node| {
                    self.selection.entities.iter().any(|own| {
                        own.places().iter().any(|&place| {
                            document.snapshot.source(place.file).path == document.original.path
                                && own.name_offset(place) == it.span().start
                        })
                    })
                };
                let all: Vec<_> = declarators.iter().collect();
                if let Some(last_kept) = all.iter().rposition(|&it| !is_gone(it)) {
                    let position = all
                        .iter()
                        .position(|it| it.span().start == declaration.name_at)
                        .unwrap_or_default();
                    // It takes the comma after it, or else the one before.
                    let span = if position < last_kept {
                        Span::new(all[position].span().start, all[position + 1].span().start)
                    } else {
                        Span::new(all[position - 1].span().end, all[position].span().end)
                    };
                    self.replace(document.part(span)?, "");
                    return Ok(());
                }
            }
            _ => {}
        }
        let emptied_block = node.parent().filter(|block| match block.shape() {
            Shape::Extension { members, .. } => members.iter().all(goes),
            _ => false,
        });
        let part = extent::with_comments(document, emptied_block.unwrap_or(node))?;
        self.take_out(extent::with_emptied_namespace(document, part));
        Ok(())
    }

    /// The member after it gets its number spelled out, if it had that from its position.
    fn enum_member(
        &mut self,
        entity: Entity<'s>,
        document: &Document,
        node: Node,
    ) -> Result<(), EditError> {
        let mut part = extent::with_comments(document, node)?;
        let text = part.file.text.clone();
        if let Some(rest) = text[part.span.end as usize..].trim_start().strip_prefix(',') {
            part.span.end = (text.len() - rest.len()) as u32;
            let rest = line_after(&text, part.span.end).trim_end();
            part.span.end +=
                if rest.trim_start().starts_with("//") { rest.len() as u32 } else { 0 };
        } else if !line_before(&text, part.span.start).trim().is_empty() {
            part.span.start =
                text[..part.span.start as usize].trim_end().trim_end_matches(',').len() as u32;
        }
        self.take_out(part);

        let next = node.parent().and_then(|it| {
            it.children().find(|other| {
                other.kind() == Kind::EnumMember && other.span().start > node.span().start
            })
        });
        let Some(Shape::EnumMember { name, value: None, .. }) = next.map(Node::shape) else {
            return Ok(());
        };
        let (model, owner) = (
            entity.model(),
            entity.declaring_type().and_then(|it| entity.model().owner_of(it.symbol)),
        );
        let follower =
            owner.and_then(|owner| model.members_named(owner, name.name()).first().copied());
        let Some(follower) =
            follower.filter(|&id| !self.selection.has(entity.related(Symbol::Member(id))))
        else {
            return Ok(());
        };
        let Some(number) = model.constant(follower).and_then(|it| it.integer()) else {
            return Err(document.refusal(
                name.span().start,
                "this has its number from its position, and that number is not known",
            ));
        };
        let name_part = document.part(name.span())?;
        self.plan.change.replace(
            name_part.clone(),
            crate::change::Text::of(name_part).then(format!(" = {number}")),
        );
        self.plan.notes.push(format!("{} keeps its number, {number}", name.text()));
        Ok(())
    }

    /// `Cart.razor` goes with `Cart.razor.css` and `Cart.razor.js`.
    fn delete_with_companions(&mut self, file: &Path) {
        let snapshot = self.selection.reader.snapshot;
        let own = file.file_name().unwrap_or_default().to_string_lossy();
        let siblings =
            file.parent().and_then(|folder| snapshot.disk().list(folder)).unwrap_or_default();
        for name in siblings.iter().map(|it| it.name.as_str()) {
            let is_companion = matches!(name.strip_prefix(&*own), Some("" | ".css" | ".js"));
            if let Some(original) =
                is_companion.then(|| Original::read(snapshot, &file.with_file_name(name))).flatten()
            {
                self.plan.change.set_fate(&original, Fate::Deleted);
            }
        }
    }

    fn part_at(&self, reference: Reference) -> Option<Part> {
        let snapshot = self.selection.reader.snapshot;
        let site = Site::at(snapshot, reference.location)?;
        let source =
            snapshot.markup().iter().chain(snapshot.files()).find(|it| it.path == site.path)?;
        (!source.is_generated).then(|| Original::of(source).part(site.span()))
    }

    /// `<see cref="Cart"/>` becomes `<c>Cart</c>`, and a `<seealso>` goes.
    fn doc_reference(&mut self, entity: Entity, reference: Reference) -> Result<(), EditError> {
        let Some(name) = self.part_at(reference).filter(|it| !self.plan.change.covers(it)) else {
            return Ok(());
        };
        let text = &*name.file.text;
        let start = text[..name.span.start as usize].rfind('<').unwrap_or_default();
        let end = text[start..].find('>').map_or(text.len(), |at| start + at + 1);
        let tag = &text[start..end];
        let element = tag[1..].split_whitespace().next().unwrap_or_default();
        let closing = format!("</{element}>");
        let content = text[end..]
            .split_once(&closing)
            .map(|(content, _)| content)
            .filter(|_| !tag.ends_with("/>"));
        let whole = Span::new(
            start as u32,
            (end + content.map_or(0, |it| it.len() + closing.len())) as u32,
        );
        let (before, after) =
            (line_before(text, whole.start).trim_start(), line_after(text, whole.end));
        match element {
            "see" => {
                let written = tag
                    .split(['"', '\''])
                    .nth(1)
                    .unwrap_or_default()
                    .replace('{', "&lt;")
                    .replace('}', "&gt;");
                let plain = content
                    .filter(|it| !it.is_empty())
                    .map_or(format!("<c>{written}</c>"), str::to_owned);
                self.replace(name.with(whole), &plain);
            }
            "seealso" | "exception" if before.trim_end() == "///" && after.trim().is_empty() => {
                let line = name.with(Span::new(whole.start - before.len() as u32, whole.end));
                self.take_out(line);
            }
            "seealso" => self.replace(name.with(whole), ""),
            _ => {
                let message = format!("this <{element}> needs {}", entity.short_name());
                return Err(EditError::Refused(vec![Conflict::at(reference.location, message)]));
            }
        }
        Ok(())
    }

    /// An alias or a `using static` of what goes has no use left.
    fn directive(&mut self, reference: Reference) {
        let Some(name) = self.part_at(reference) else { return };
        let text = &*name.file.text;
        let before = line_before(text, name.span.start);
        let own = before.rsplit([';', '{']).next().unwrap_or_default().trim_start();
        let rest = line_after(text, name.span.start);
        let length = rest.find(';').map_or(rest.trim_end().len(), |at| at + 1);
        self.take_out(
            name.with(Span::new(
                name.span.start - own.len() as u32,
                name.span.start + length as u32,
            )),
        );
    }

    fn registrations(&mut self, calls: &[Call<'s>]) -> Result<(), EditError> {
        for call in calls {
            let in_file =
                calls.iter().filter(|it| it.document.original.path == call.document.original.path);
            match call.removal(&in_file.map(|it| it.link).collect::<Vec<_>>())? {
                (statement, true) => self.take_out(statement),
                (link, false) => self.replace(link, ""),
            }
            let registration = &call.registration;
            if registration.service_type.is_none_or(|it| it.assembly().is_some()) {
                let class = registration.implementation.as_deref().unwrap_or("it");
                let message = format!(
                    "{class} is registered as {}, which a framework may ask for",
                    registration.service
                );
                self.plan
                    .add_risk(message, Site::at(call.document.snapshot, registration.location));
            }
        }
        Ok(())
    }

    /// Deletes the files that are left empty, and from the others the `using`s that they no longer need.
    fn tidy_files(self) -> Result<(), EditError> {
        let reader = self.selection.reader;
        for (path, gone) in &self.gone {
            let Some(source) = reader
                .snapshot
                .files()
                .iter()
                .find(|it| it.path == *path && it.is_written_csharp())
            else {
                continue;
            };
            let reading = reader.read(source)?;
            let file = &reading.document.original;
            if extent::is_emptied(&reading.document, gone) {
                self.plan.change.set_fate(file, Fate::Deleted);
                continue;
            }
            for directive in reader.orphans(
                &reading,
                &|at| !gone.iter().any(|span| span.contains(at)),
                &|_| false,
            )? {
                self.plan.change.take_out(file.part(directive.span));
            }
        }
        Ok(())
    }
}
