//! Says why deleting something that nothing uses may still do harm.
//!
//! The rules stand in order of precedence: the first that holds gives the doubt.

use sharpsight_navigation::{Entity, inputs_of, name_of};
use sharpsight_semantic::{
    Access, BodyKind, Bound, CompilationId, MemberFlags, MemberId, MemberKind, Role, Symbol,
    TypeFlags, TypeId, TypeKind,
};

use super::judge::{Judge, is_data};
use crate::graph::NodeId;

/// The methods of these only work out a value.
const INERT_CLASSES: [&str; 6] = ["String", "Math", "Array", "Enum", "Convert", "Path"];
const INERT_NAMESPACES: [&str; 4] =
    ["System.Collections", "System.Linq", "System.Text", "System.Buffers"];

/// A type or member that nothing uses.
#[derive(Clone, Copy)]
struct Unused<'s> {
    node: NodeId,
    entity: Entity<'s>,
    /// The type itself, or the one that declares the member.
    class: TypeId,
    compilation: CompilationId,
}

impl<'s> Judge<'_, 's> {
    pub fn doubt(&self, node: NodeId) -> Option<&'static str> {
        let entity = self.graph.nodes[node].entity()?;
        let class = self.model.owner_of(entity.symbol)?;
        let unused = Unused { node, entity, class, compilation: entity.compilation()? };
        let by_its_kind = || match entity.member() {
            Some(id) => self.doubt_about_member(unused, id),
            None => self.doubt_about_type(class),
        };
        self.doubt_about_unseen_code(unused)
            .or_else(by_its_kind)
            .or_else(|| self.doubt_about_polyfill(unused))
    }

    /// Code that was not bound may name it.
    fn doubt_about_unseen_code(&self, unused: Unused<'s>) -> Option<&'static str> {
        let Unused { entity, class, compilation, .. } = unused;
        let model = self.model;
        let name = name_of(model, entity.symbol).as_str();
        if self.is_visible(class)
            && entity.member().is_none_or(|id| model.member(id).access >= Access::Protected)
        {
            return Some("it is public, so other assemblies or configuration may name it");
        }
        if self.words.in_strings.contains(name) {
            return Some("a string spells its name");
        }
        if let Some(mention) = self.links.mentions_in_files(entity).first() {
            return Some(mention.kind.reason());
        }
        if !entity.is_private() && self.has_friend_outside(compilation) {
            return Some("InternalsVisibleTo opens it to an assembly outside the solution");
        }
        if !entity.is_private() && !self.graph.gaps.is_empty() {
            return Some("a project or file did not load");
        }
        if entity.generator_that_may_use().is_some() {
            return Some("a generator may use it, and its output is stale or not built");
        }
        None
    }

    fn has_friend_outside(&self, compilation: CompilationId) -> bool {
        let model = self.model;
        let is_in_solution =
            |friend: &_| model.compilation_ids().any(|id| model.input(id).assembly_name == *friend);
        !model.friend_assemblies(compilation).iter().all(is_in_solution)
    }

    fn doubt_about_type(&self, id: TypeId) -> Option<&'static str> {
        if self.reflection.has_scans && self.has_telling_supertype(id) {
            return Some("an assembly scan may load it by its base or interface");
        }
        let def = self.model.type_def(id);
        let can_be_created = def.kind == TypeKind::Class
            && !def.flags.intersects(TypeFlags::STATIC | TypeFlags::ABSTRACT);
        if self.reflection.lists_all_types && can_be_created && def.access != Access::Private {
            return Some("the solution lists an assembly's types, and may pick it by its name");
        }
        if self.has_unknown_base(id) {
            return Some("a missing package may discover it by its base or interface");
        }
        None
    }

    fn doubt_about_member(&self, unused: Unused<'s>, id: MemberId) -> Option<&'static str> {
        let member = self.model.member(id);
        let class_kind = self.model.type_def(unused.class).kind;
        if matches!(member.kind, MemberKind::Operator | MemberKind::Conversion) {
            return Some("operators come in pairs, and their uses are unspelled");
        }
        if member.kind == MemberKind::Constructor
            && self.snapshot.missing_references(unused.compilation).next().is_some()
            && !unused.entity.is_private()
        {
            return Some("a new() among the arguments of a missing package's method may call it");
        }
        if class_kind == TypeKind::Enum {
            return Some("its number may be stored, or give later members theirs");
        }
        if class_kind == TypeKind::Struct && member.kind == MemberKind::Field && !member.is_static()
        {
            return Some("it is part of a struct's layout");
        }
        if self.initializer_has_effect(id) {
            return Some("its initializer runs code");
        }
        if member.kind != MemberKind::Field && self.is_open_to_unknown_code(unused) {
            return Some("its type is handed to a library, which may look for it by its name");
        }
        if member.access != Access::Public {
            return None;
        }
        if is_data(member.kind) && !member.flags.contains(MemberFlags::CONST) {
            return Some("a serializer or a binding may read it");
        }
        if self.reflection.handled.contains(&self.graph.type_of(unused.node)) {
            return Some("its type is handed to generic code or reflection");
        }
        if !member.is_static() && self.reflection.lists_members {
            return Some(
                "the solution lists members by reflection, and an instance may reach that code",
            );
        }
        None
    }

    fn is_open_to_unknown_code(&self, unused: Unused<'s>) -> bool {
        let mut sites = self.reflection.handling_sites(self.graph.type_of(unused.node));
        self.links.has_unknown_attribute(unused.entity.related(Symbol::Type(unused.class)))
            || sites.any(|at| self.links.is_handed_to_unknown_code(at))
    }

    /// Whether the initializer of a field or property calls a library that may do more than give a
    /// value, or creates something that must be disposed, such as a timer.
    fn initializer_has_effect(&self, id: MemberId) -> bool {
        let model = self.model;
        let Some(site) = self.cx.code_of(id).filter(|site| site.kind == BodyKind::Initializer)
        else {
            return false;
        };
        let body = self.cx.body(site);
        let has_effect = |id| match body.shape(id) {
            Bound::Call { call, .. } if call.role == Role::New => {
                let mut supertypes = model.self_and_supertypes(call.target.container);
                supertypes.any(|ty| self.cx.name_of(ty) == "IDisposable")
            }
            Bound::Call { call, .. } => {
                let owner = model.type_def(model.member(call.target.id).owner);
                call.role == Role::Name
                    && owner.kind != TypeKind::Struct
                    && !INERT_CLASSES.contains(&owner.name.as_str())
                    && !INERT_NAMESPACES.iter().any(|it| owner.namespace.starts_with(it))
            }
            Bound::Unresolved { .. } => true,
            _ => false,
        };
        body.descendants().any(has_effect)
    }

    /// Where a framework's pack is absent, code is bound against a newer API. A call of an
    /// extension that makes up for the older one then binds to the real thing, and is not seen.
    fn doubt_about_polyfill(&self, unused: Unused<'s>) -> Option<&'static str> {
        let Unused { node, entity, .. } = unused;
        let mut parts =
            self.graph.with_members(node).filter_map(|it| self.graph.nodes[it].entity());
        let borrows_api = |variant| {
            let compilation = entity.related(variant).compilation();
            compilation.is_some_and(|id| inputs_of(self.snapshot, id).borrowed_framework.is_some())
        };
        if parts.any(|part| part.is_extension()) && entity.variants().into_iter().any(borrows_api) {
            return Some("it may stand in for an API that a framework whose pack is absent lacks");
        }
        None
    }
}
