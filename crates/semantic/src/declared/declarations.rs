//! What a file declares.

use sharpsight_syntax::{Span, Tree};

use super::Header;
use crate::{CompilationId, FileId, Model, Origin, Place, Symbol, TypeId, TypeKind};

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
        for (id, part) in self.types_in(file) {
            if self.type_def(id).kind != TypeKind::Extension {
                found.push(Declaration { symbol: Symbol::Type(id), place: part });
            }
            let span = self.node(part).span();
            for &member in &self.member_table(id).all {
                if let Origin::Source(place) = self.member(member).origin
                    && place.file == file
                    && span.covers(self.node(place).span())
                {
                    found.push(Declaration { symbol: Symbol::Member(member), place });
                }
            }
        }
        found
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
