//! Takes each declaration out of its old place, and writes it at the new.

use std::path::Path;

use sharpsight_navigation::inputs_of;
use sharpsight_semantic::Qualify;
use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span};
use sharpsight_workspace::SourceFile;

use super::destination::{Home, Piece, declared_name, namespaces_in};
use super::{Draft, Move, imports, xaml};
use crate::EditError;
use crate::change::{Fate, Text};
use crate::code::directives::Wrapping;
use crate::code::layout::{indentation, line_before, lines_of};
use crate::code::{Document, Setting, Slot, extent, usings};

impl<'s> Move<'s> {
    pub fn place(&self, piece: &Piece<'s>, draft: &mut Draft<'s>) -> Result<(), EditError> {
        match &piece.home {
            Home::Own(_) if xaml::is_xaml(piece.reading.source) => {
                self.set_class(&piece.part.file, &mut draft.plan);
                return Ok(());
            }
            Home::Own(_) if piece.declaration.is_whole_markup() => {
                self.set_razor_namespace(piece, draft);
                return Ok(());
            }
            Home::Own(path) => return self.keep_file(piece, path, draft),
            Home::New(path) => self.create_file(piece, path, draft),
            Home::Existing(source) => self.add_to_file(piece, source, draft)?,
        }
        if piece.is_alone && piece.home.path() != piece.part.file.path {
            draft.plan.change.set_fate(&piece.part.file, Fate::Deleted);
        } else {
            let gone =
                extent::with_emptied_namespace(&piece.declaration.document, piece.part.clone());
            draft.plan.change.take_out(gone);
        }
        Ok(())
    }

    fn set_razor_namespace(&self, piece: &Piece, draft: &mut Draft) {
        let (file, directive) =
            (&piece.part.file, format!("@namespace {}", self.written_namespace()));
        if let Some((start, line)) =
            lines_of(&file.text).find(|(_, line)| line.starts_with("@namespace "))
        {
            draft.plan.change.replace(
                file.part(Span::new(start, start + line.trim_end().len() as u32)),
                directive,
            );
        } else if self.changes_name() {
            let first_other = lines_of(&file.text).find(|(_, line)| !line.starts_with("@page"));
            draft.plan.change.insert(
                file,
                first_other.map_or(0, |(start, _)| start),
                directive + "\n",
            );
        }
    }

    fn written_namespace(&self) -> String {
        Qualify::Source.name(&self.target.namespace)
    }

    /// The directives that keep the piece compiled as it is, at a place with another setting.
    fn wrapping(&self, piece: &Piece, there: &Setting) -> Wrapping {
        let nullable = |id| inputs_of(self.reader.snapshot, id).nullable;
        let own = Setting::at(&piece.part.file.text, piece.part.span.start);
        own.carried(
            nullable(piece.reading.source.compilations[0]),
            (there, nullable(piece.compilations[0])),
        )
    }

    fn keep_file(&self, piece: &Piece, path: &Path, draft: &mut Draft) -> Result<(), EditError> {
        let (document, change) = (&piece.declaration.document, &mut draft.plan.change);
        if path != piece.part.file.path {
            change.set_fate(&piece.part.file, Fate::MovesTo(path.to_owned()));
        }
        let own = Setting::at(&piece.part.file.text, piece.part.span.start);
        let directives = self.wrapping(piece, &own).take_for_file();
        let namespace = namespaces_in(document.tree.root()).first().copied();
        if !directives.is_empty() {
            let start = namespace.map_or(piece.part.span.start, |it| it.span().start);
            let line = start - line_before(document.text(), start).len() as u32;
            change.insert(&piece.part.file, line, directives + "\n");
        }
        if self.target.namespace == self.namespace {
            return Ok(());
        }
        match namespace.map(Node::shape) {
            Some(Shape::Namespace { name, .. }) => {
                change.replace(document.part_of(name)?, self.written_namespace())
            }
            _ => {
                let is_file_scoped = self.is_file_scoped(piece);
                let margin = if is_file_scoped { String::new() } else { document.style().indent };
                change.replace(
                    piece.part.clone(),
                    self.in_namespace(document, is_file_scoped, lines_at(piece, &margin)),
                );
            }
        }
        Ok(())
    }

    /// The old file's manner holds. Where that has no namespace, the newer form does.
    fn is_file_scoped(&self, piece: &Piece) -> bool {
        let is_allowed = piece
            .compilations
            .iter()
            .all(|&id| inputs_of(self.reader.snapshot, id).language_version.major >= 10);
        let mut own = namespaces_in(piece.declaration.document.tree.root()).into_iter();
        is_allowed && own.all(|it| matches!(it.shape(), Shape::Namespace { file_scoped: true, .. }))
    }

    fn in_namespace(&self, like: &Document, is_file_scoped: bool, lines: Text) -> Text {
        let name = self.written_namespace();
        if name.is_empty() {
            lines
        } else if is_file_scoped {
            Text::of(format!("namespace {name};\n\n")).then(lines)
        } else {
            Text::of(format!("namespace {name}{}\n", like.style().opening("")))
                .then(lines)
                .then("\n}")
        }
    }

    fn create_file(&self, piece: &Piece, path: &Path, draft: &mut Draft) {
        let document = &piece.declaration.document;
        let is_file_scoped = self.is_file_scoped(piece);
        let has_block = !is_file_scoped && !self.target.namespace.is_empty();
        let margin = if has_block { document.style().indent } else { String::new() };
        let is_inner = |using: Node| using.parent().is_some_and(|it| it.kind() == Kind::Namespace);
        let has_usings_inside =
            !document.is_markup() && document.tree.usings().last().is_some_and(is_inner);
        let using_margin = if has_usings_inside { margin.as_str() } else { "" };

        let edits = draft.file(path, None);
        let mut namespaces: Vec<_> = edits.namespaces.iter().collect();
        let is_system_first = usings::is_system_first(document);
        namespaces.sort_by_key(|it| usings::rank(it, is_system_first));
        let plain = namespaces
            .iter()
            .map(|it| Text::of(format!("{using_margin}using {};", Qualify::Source.name(it))));
        let carried = imports::lines_of(&edits.carried.iter().collect::<Vec<_>>(), using_margin);
        let lines: Vec<_> = plain.chain(carried).collect();
        let mut directives =
            if lines.is_empty() { Text::default() } else { Text::joined(lines, "\n").then("\n\n") };

        let mut wrapping = self.wrapping(piece, &Setting::default());
        let name_of =
            |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let header = if document.is_markup() {
            ""
        } else {
            extent::header(document.text(), piece.part.span.start)
        };
        let header = header.replace(&name_of(&piece.part.file.path), &name_of(path));
        let mut text = Text::default();
        for block in [header.as_str(), wrapping.take_for_file().trim_end()] {
            if !block.is_empty() {
                text.push(format!("{block}\n\n"));
            }
        }
        if !has_usings_inside {
            text.push(std::mem::take(&mut directives));
        }
        let inside = directives.then(wrapping.around(lines_at(piece, &margin)));
        draft.plan.change.create(
            path,
            text.then(self.in_namespace(document, is_file_scoped, inside)).then("\n"),
        );
    }

    fn add_to_file(
        &self,
        piece: &Piece,
        source: &SourceFile,
        draft: &mut Draft,
    ) -> Result<(), EditError> {
        let change = &mut draft.plan.change;
        if let Some(holder) = self.target.holder() {
            holder.check_parsed()?;
            let slot = self.slot_in_type(piece, &holder.document, holder.node())?;
            let lines = self.wrapping(piece, &slot.setting()).around(lines_at(piece, &slot.margin));
            slot.fill(change, lines);
            return Ok(());
        }
        let document = Document::new(self.reader.snapshot, source.ids[0]);
        let declared = namespaces_in(document.tree.root());
        if let Some(&namespace) =
            declared.iter().rfind(|&&it| declared_name(it) == self.target.namespace)
        {
            let slot = Slot::at_end(&document, namespace)?;
            let lines = self.wrapping(piece, &slot.setting()).around(lines_at(piece, &slot.margin));
            slot.fill(change, lines);
            return Ok(());
        }
        if let Some(other) = declared
            .iter()
            .find(|it| matches!(it.shape(), Shape::Namespace { file_scoped: true, .. }))
        {
            return Err(document.refusal(
                other.span().start,
                "this namespace takes in the whole file, so the file can have no other",
            ));
        }
        let slot = Slot::at_end(&document, document.tree.root())?;
        let margin =
            if self.target.namespace.is_empty() { String::new() } else { document.style().indent };
        let lines = self.wrapping(piece, &slot.setting()).around(lines_at(piece, &margin));
        slot.fill(change, self.in_namespace(&document, false, lines));
        Ok(())
    }

    /// A member goes after those of its kind. One with an initializer goes after all that it reads.
    fn slot_in_type(
        &self,
        piece: &Piece,
        document: &Document,
        holder: Node,
    ) -> Result<Slot, EditError> {
        let own = piece.declaration.node();
        let rank = |node: Node| match node.shape() {
            Shape::Field { modifiers, .. } if modifiers.contains(Modifiers::CONST) => 0,
            Shape::Field { .. } => 1,
            Shape::Constructor { .. } | Shape::Destructor { .. } => 2,
            Shape::Property { .. } => 3,
            Shape::TypeDecl { .. } | Shape::Delegate { .. } => 5,
            _ => 4,
        };
        let is_static_value = |node: Node| matches!(node.shape(), Shape::Property { modifiers, value: Some(_), .. } if modifiers.contains(Modifiers::STATIC));
        let has_initializer = crate::refactor::initializers::has_initializer(self.entity);
        let is_read = |node: Node| has_initializer && (rank(node) == 1 || is_static_value(node));
        let comes_before = |node: Node| {
            let is_member = sharpsight_navigation::Written::of(node).is_some();
            let is_moved = document.original.path == piece.part.file.path
                && piece.part.span.covers(node.span());
            is_member && !is_moved && (rank(node) <= rank(own) || is_read(node))
        };
        if holder.children().any(comes_before) {
            Slot::after_last(document, holder, comes_before)
        } else {
            Slot::at_start(document, holder)
        }
    }
}

/// A copy of the piece whose lines have another margin.
fn lines_at(piece: &Piece, margin: &str) -> Text {
    let document = &piece.declaration.document;
    let own = indentation(line_before(document.text(), piece.declaration.node().span().start));
    let first = if piece.part.text().starts_with('#') { "" } else { margin };
    Text::of(first).then(Text::of(piece.part.clone()).reindented(own, margin))
}
