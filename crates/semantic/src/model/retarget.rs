//! Carrying symbols and types from one world to another.

use super::UnitSource;
use crate::{
    Cause, CompilationId, MemberId, Model, Symbol, Ty, TyKind, TypeId, TypeKind, TypeParamId,
};

impl Model {
    /// A source type or member as its own compilation sees it. Two uses in compilations for
    /// different frameworks refer to the same declaration in the same compilation exactly if their
    /// homes are equal.
    pub fn home(&self, symbol: Symbol) -> Symbol {
        let home_world = |owner| Some(self.compilation(self.declaring_compilation(owner)?).world);
        let at_home = match symbol {
            Symbol::Type(id) => {
                home_world(id).and_then(|world| self.type_in(world, id)).map(Symbol::Type)
            }
            Symbol::Member(id) => home_world(self.member(id).owner)
                .and_then(|world| self.member_in(world, id))
                .map(Symbol::Member),
            _ => None,
        };
        at_home.unwrap_or(symbol)
    }

    /// Whether two types, which may be of different worlds, are one type to a compilation.
    /// Annotations and tuple names do not count. A type that was not found is known only by how it
    /// is written, so it equals another that is written alike.
    pub fn same_type_seen_from(&self, from: CompilationId, a: Ty, b: Ty) -> bool {
        let world = self.compilation(from).world;
        let seen = |ty| self.with_one_cause(self.retarget(world, ty));
        self.same_type(a, b) || self.same_type(seen(a), seen(b))
    }

    /// Gives the unknown types in `ty` the same cause, since projects may lack a name for different
    /// reasons.
    fn with_one_cause(&self, ty: Ty) -> Ty {
        if self.unknown_within(ty).is_none() {
            return ty;
        }
        let mut kind = self.kind(ty).map(|part| self.with_one_cause(part));
        if let TyKind::Unknown { cause, .. } = &mut kind {
            *cause = Cause::MissingReference;
        }
        self.intern(kind)
    }

    /// The same source type in its own compilation's world, if `id` is not that one.
    pub(crate) fn away_from_home(&self, id: TypeId) -> Option<TypeId> {
        let home = self.compilation(self.declaring_compilation(id)?).unit;
        let def = self.type_def(id);
        (home != def.unit).then(|| self.type_at(home, def.row))
    }

    pub(crate) fn world_of(&self, id: TypeId) -> u32 {
        self.unit(self.type_def(id).unit).world
    }

    fn type_in(&self, world: u32, id: TypeId) -> Option<TypeId> {
        let def = self.type_def(id);
        let from = self.unit(def.unit);
        if from.world == world {
            return Some(id);
        }
        let unit = self.worlds[world as usize].by_name.get(&from.name).copied();
        if let (Some(unit), UnitSource::Compilation(declaring)) = (unit, &from.source)
            && let UnitSource::Compilation(other) = self.unit(unit).source
            && other == *declaring
        {
            return Some(self.type_at(unit, def.row));
        }
        match def.enclosing {
            Some(outer) if def.kind == TypeKind::Extension => {
                let position = self
                    .member_table(outer)
                    .extension_blocks
                    .iter()
                    .position(|&block| block == id)?;
                self.member_table(self.type_in(world, outer)?)
                    .extension_blocks
                    .get(position)
                    .copied()
            }
            Some(outer) => {
                self.nested_named(self.type_in(world, outer)?, def.name, def.arity.into())
            }
            None => self.resolve_top_level(world, unit, def.namespace, def.name, def.arity),
        }
    }

    fn member_in(&self, world: u32, id: MemberId) -> Option<MemberId> {
        let member = self.member(id);
        let owner = self.type_in(world, member.owner)?;
        if owner == member.owner {
            return Some(id);
        }
        let table = &self.member_table(owner).all;
        if self.is_source(owner)
            && self.declaring_compilation(owner) == self.declaring_compilation(member.owner)
        {
            return table.get(member.row as usize).copied().filter(|_| member.local_at().is_none());
        }
        let wanted = self.doc_id(Symbol::Member(id));
        table.iter().copied().find(|&other| {
            self.member(other).name == member.name && self.doc_id(Symbol::Member(other)) == wanted
        })
    }

    fn type_param_in(&self, world: u32, id: TypeParamId) -> Option<TypeParamId> {
        let parameter = self.type_param(id);
        let list = match parameter.owner.symbol()? {
            Symbol::Member(owner) => &self.member(self.member_in(world, owner)?).type_params,
            Symbol::Type(owner) => &self.type_def(self.type_in(world, owner)?).type_params,
            _ => return None,
        };
        list.get(usize::from(parameter.ordinal)).copied()
    }

    pub(crate) fn retarget(&self, world: u32, ty: Ty) -> Ty {
        let kind = match self.kind(ty).map(|part| self.retarget(world, part)) {
            TyKind::Named { def, args, alias } => match self.type_in(world, def) {
                Some(def) => TyKind::Named { def, args, alias },
                None => TyKind::Unknown {
                    name: self.dotted_name(def).as_str().into(),
                    args,
                    cause: Cause::MissingReference,
                },
            },
            TyKind::Parameter(id) => TyKind::Parameter(self.type_param_in(world, id).unwrap_or(id)),
            kind => kind,
        };
        self.intern(kind).with_nullability(ty.nullability())
    }
}
