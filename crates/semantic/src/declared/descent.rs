//! Finds the types that derive from a type, binding only the base lists that spell its name or a
//! descendant's.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::UnitSource;
use crate::{CompilationId, Model, Name, TypeId};

impl Model {
    /// Finds the descendants of a type in some compilations, in order of declaration, by following
    /// the names in base lists. Names give only candidates, so `descends` must keep those that have
    /// `ancestor`, or its twin in another compilation, among their supertypes. The answer is `None`
    /// if a type could descend from it without naming it: through an assembly, or with no base
    /// list.
    pub fn descendants_by_name(
        &self,
        ancestor: TypeId,
        compilations: &[CompilationId],
        descends: impl Fn(Vec<TypeId>) -> Vec<TypeId>,
    ) -> Option<Vec<TypeId>> {
        if !self.is_source(ancestor)
            || self.type_def(ancestor).known.is_some()
            || self.assemblies_use_source()
        {
            return None;
        }
        // An alias may stand for anything, so it is filed under the empty name, which is always
        // followed.
        let mut by_base = FxHashMap::<Name, Vec<_>>::default();
        for &id in compilations {
            let outline = self.outline(id);
            for (row, ty) in (0..).zip(&outline.types) {
                for name in &ty.base_names {
                    let name = if outline.aliases.binary_search(name).is_ok() {
                        Name::default()
                    } else {
                        *name
                    };
                    by_base.entry(name).or_default().push((self.compilation(id).unit, row));
                }
            }
        }
        let (mut found, mut tried) = (Vec::new(), FxHashSet::default());
        let mut names = vec![self.type_def(ancestor).name, Name::default()];
        while !names.is_empty() {
            let rows = names.iter().filter_map(|name| by_base.remove(name)).flatten();
            let next = descends(
                rows.map(|(unit, row)| self.type_at(unit, row))
                    .filter(|&id| tried.insert(id))
                    .collect(),
            );
            names = next.iter().map(|&id| self.type_def(id).name).collect();
            found.extend(next);
        }
        found.sort_by_key(|&id| (self.declaring_compilation(id), self.type_def(id).row));
        Some(found)
    }

    fn assemblies_use_source(&self) -> bool {
        let names: FxHashSet<_> =
            self.compilations.iter().map(|compilation| self.unit(compilation.unit).name).collect();
        self.units.iter().any(|unit| match &unit.source {
            UnitSource::Assembly { assembly, .. } => {
                assembly.references().iter().any(|name| names.contains(name))
            }
            UnitSource::Compilation(_) => false,
        })
    }
}
