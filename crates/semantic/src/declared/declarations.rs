//! What a file declares.

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Span, Tree};

use super::Header;
use crate::{CompilationId, FileId, MemberId, Model, Origin, Place, Symbol, TypeId, TypeKind};

/// A type or member as one file declares it. Each half of a partial member is a symbol of its own;
/// see [`Model::defining_part`].
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub symbol: Symbol,
    pub place: Place,
}

impl Place {
    /// Where the symbol's name is, in the file's current tree.
    pub fn name_span(&self, tree: &Tree) -> Span {
        Header::of(tree.node(self.declarator.unwrap_or(self.node))).name_span
    }
}

impl Model {
    /// Each type in a file, followed by the members that are written in that part of it.
    pub fn declarations(&self, file: FileId) -> Vec<Declaration> {
        let mut found = Vec::new();
        let mut by_type = FxHashMap::default();
        for (id, part) in self.types_in(file) {
            if self.type_def(id).kind != TypeKind::Extension {
                found.push(Declaration { symbol: Symbol::Type(id), place: part });
            }
            // A file may have many parts of one type, so its members are sorted into them once.
            let members = by_type.entry(id).or_insert_with(|| self.members_written_in(file, id));
            let span = self.node(part).span();
            let first = members.partition_point(|&(start, ..)| start < span.start);
            let end = members.partition_point(|&(start, ..)| start < span.end);
            // Parts do not overlap, so this leaves the order of the other parts as it is.
            members[first..end].sort_by_key(|&(_, member, _)| self.member(member).row);
            for &(_, member, place) in &members[first..end] {
                found.push(Declaration { symbol: Symbol::Member(member), place });
            }
        }
        found
    }

    /// Each with the start of its declaration, by which they are sorted.
    fn members_written_in(&self, file: FileId, id: TypeId) -> Vec<(u32, MemberId, Place)> {
        let mut members = Vec::new();
        for &member in &self.member_table(id).all {
            if let Origin::Source(place) = self.member(member).origin
                && place.file == file
            {
                members.push((self.node(place).span().start, member, place));
            }
        }
        members.sort_by_key(|&(start, ..)| start);
        members
    }

    /// The type declarations in a file, extension blocks included, outer ones first.
    pub fn types_in(&self, file: FileId) -> impl Iterator<Item = (TypeId, Place)> {
        let unit = self.compilation(file.compilation).unit;
        self.file_outline(file)
            .types
            .iter()
            .map(move |&(row, part)| (self.type_at(unit, row), part))
    }

    /// A compilation's own types whose simple names are accepted, nested ones and extension blocks
    /// included.
    pub fn source_types(
        &self,
        id: CompilationId,
        accept: impl Fn(crate::Name) -> bool,
    ) -> impl Iterator<Item = TypeId> {
        let unit = self.compilation(id).unit;
        (0..)
            .zip(self.rows(unit))
            .filter(move |(_, entry)| accept(entry.name))
            .map(move |(row, _)| self.type_at(unit, row))
    }

    /// The dotted names of the namespaces that a compilation declares, with repeats.
    pub fn source_namespaces(&self, id: CompilationId) -> impl Iterator<Item = crate::Name> {
        self.outline(id).namespaces().filter(|name| !name.is_empty())
    }
}
