//! Finds the symbols that other compilations have for the same entity.
//!
//! There are two ways for one declaration to be compiled twice, and each has its own test:
//!
//! - A file may be in several compilations. The *twin* there is the symbol at the same position,
//!   even if `#if` gives it another signature.
//! - A project may declare a member in one file for `net48` and in another for `net8.0`. The
//!   *namesake* is the symbol with the same documentation id. So it is where a client and a server
//!   both compile one `.proto` file.

use sharpsight_semantic::{CompilationId, FileId, Place, Symbol, TypeId};

use super::Entity;
use crate::location::{compilations_of, inputs_of, project_of};

impl Entity<'_> {
    /// The symbols that stand for it, its own first, and at most one from each compilation.
    pub fn variants(&self) -> Vec<Symbol> {
        let mut found = vec![self.symbol];
        let mut covered: Vec<_> = self.compilation().into_iter().collect();
        // A variant may have variants of its own, so the list grows while it is read.
        let mut next = 0;
        while let Some(&symbol) = found.get(next) {
            next += 1;
            let variant = Self { symbol, ..*self };
            for place in variant.places() {
                for &file in &self.snapshot.source(place.file).ids {
                    if !covered.contains(&file.compilation)
                        && let Some(twin) = variant.twin_in(file, place)
                    {
                        covered.push(file.compilation);
                        found.push(twin);
                    }
                }
            }
            let Some(own) = variant.compilation() else { continue };
            for compilation in
                compilations_of(project_of(self.snapshot, own)).chain(variant.sharers_of_input())
            {
                if !covered.contains(&compilation)
                    && let Some(namesake) = variant.namesake_in(compilation)
                {
                    covered.push(compilation);
                    found.push(namesake);
                }
            }
        }
        found
    }

    /// For a symbol that stems from a `.proto` or `.resx` file, the compilations that have it.
    fn sharers_of_input(&self) -> Vec<CompilationId> {
        let first = self.places().first().copied();
        let Some(place) = first.filter(|&place| self.is_in_model(place)) else { return Vec::new() };
        let (input, _) = self.snapshot.authored_at(place.file, self.name_offset(place));
        let has_input = |&id: &CompilationId| {
            let compilation = inputs_of(self.snapshot, id);
            compilation.proto_files.iter().any(|proto| proto.path == input.path)
                || compilation.resx_files.iter().any(|resx| resx.path == input.path)
        };
        self.model().compilation_ids().filter(has_input).collect()
    }

    /// The symbol that `file` declares where `place` declares this one. The two are the same file
    /// in different compilations.
    fn twin_in(&self, file: FileId, place: Place) -> Option<Symbol> {
        let model = self.model();
        let owner_name = model.type_def(model.owner_of(self.symbol)?).name;
        let offset = self.name_offset(place);
        let is_declared_there = |&symbol: &Symbol| {
            let other = Self { symbol, ..*self };
            other.places().into_iter().any(|at| at.file == file && other.name_offset(at) == offset)
        };
        let twins: Vec<_> = model
            .types_in(file)
            .filter(|&(owner, _)| model.type_def(owner).name == owner_name)
            .flat_map(|(owner, _)| self.lookalikes_in(owner))
            .filter(is_declared_there)
            .collect();
        match twins[..] {
            [only] => Some(only),
            // The members that the compiler declares for a record all have the record's position.
            _ => twins.into_iter().find(|&twin| model.doc_id(twin) == self.id()),
        }
    }

    fn namesake_in(&self, compilation: CompilationId) -> Option<Symbol> {
        let model = self.model();
        let id = self.id();
        let owner_name = model.type_def(model.owner_of(self.symbol)?).name;
        model
            .source_types(compilation, |name| name == owner_name)
            .flat_map(|owner| self.lookalikes_in(owner))
            .find(|&symbol| model.doc_id(symbol) == id)
    }

    /// The symbols in a type that could be this one: the type, or its members of this name.
    fn lookalikes_in(&self, owner: TypeId) -> Vec<Symbol> {
        let model = self.model();
        let Some(member) = self.member() else { return vec![Symbol::Type(owner)] };
        let name = model.member(member).name;
        model
            .members(owner)
            .filter(|&id| model.member(id).name == name)
            .map(Symbol::Member)
            .collect()
    }
}
