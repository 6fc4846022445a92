//! Judges one type or member apart from its uses: whether something unseen keeps it, or could.

use sharpsight_frameworks::Context;
use sharpsight_navigation::{Entity, inputs_of, name_of, owner_of};
use sharpsight_semantic::{
    Access, MemberFlags, MemberId, MemberKind, Model, Symbol, TypeFlags, TypeId, TypeKind,
};

use super::reflection::Reflection;
use super::words::Words;
use super::{DeadCodeQuery, tables};
use crate::graph::{Graph, NodeId};

/// Why something is alive without a use.
#[derive(Clone, Copy)]
pub(super) enum Spared {
    Always(&'static str),
    /// As long as its type is.
    WithType(&'static str),
}

pub(super) struct Judge<'a, 's> {
    pub graph: &'a Graph<'s>,
    pub cx: Context<'s>,
    pub query: &'a DeadCodeQuery,
    pub words: Words<'s>,
    pub reflection: Reflection,
}

pub(crate) fn has_telling_attribute(entity: Entity) -> bool {
    entity.attributes().any(|attribute| !tables::is_inert(attribute.name()))
}

/// Whether other assemblies can name a type.
fn is_visible(model: &Model, id: TypeId) -> bool {
    model
        .nesting(id)
        .map(|id| model.type_def(id))
        .all(|def| def.access >= Access::Protected || def.kind == TypeKind::Extension)
}

fn is_polyfill(model: &Model, id: TypeId) -> bool {
    model.type_def(id).namespace.as_str().split('.').next() == Some("System")
}

fn is_data(kind: MemberKind) -> bool {
    matches!(kind, MemberKind::Field | MemberKind::Property)
}

impl<'s> Judge<'_, 's> {
    pub fn spares(&self, node: NodeId) -> Option<Spared> {
        let entity = self.graph.nodes[node].entity()?;
        let files: Vec<_> =
            entity.places().iter().map(|place| entity.snapshot.source(place.file)).collect();
        let name = name_of(entity.model(), entity.symbol).as_str();
        let is_inactive_use = |&path: &&str| {
            let holder = self
                .graph
                .nesting(node)
                .last()
                .and_then(|outermost| self.graph.nodes[outermost].entity());
            let mut parts = holder.into_iter().flat_map(|holder| holder.places());
            !entity.is_private()
                || parts.any(|part| entity.snapshot.source(part.file).relative_path == path)
        };
        let reason = match () {
            () if self.graph.nodes[node].in_test && !self.query.tests => "test code",
            () if files.iter().any(|file| file.is_generated)
                || files.iter().all(|file| file.origin.is_none() && file.looks_generated()) =>
            {
                "generated"
            }
            () if entity.is_type() && files.iter().any(|file| file.origin.is_some()) => {
                "declared by markup"
            }
            () if self
                .words
                .in_inactive_code
                .get(name)
                .is_some_and(|paths| paths.iter().any(is_inactive_use)) =>
            {
                let reason = "named in inactive #if code";
                return Some(if entity.is_type() || entity.is_static() {
                    Spared::Always(reason)
                } else {
                    Spared::WithType(reason)
                });
            }
            () => {
                return match entity.symbol {
                    Symbol::Type(id) => self.spares_type(node, entity, id).map(Spared::Always),
                    _ => self.spares_member(node, entity, entity.member()?),
                };
            }
        };
        Some(Spared::Always(reason))
    }

    fn is_subject(&self, node: NodeId) -> bool {
        self.graph.nesting(node).any(|around| self.query.subject == Some(around))
    }

    /// The names of a type's supertypes, each with whether it is not source.
    fn ancestors(&self, id: TypeId) -> Vec<(&'static str, bool)> {
        let model = self.cx.model;
        let Some(part) = model.parts(id).first() else { return Vec::new() };
        let ancestry = self.cx.ancestry(model.instance_type(id), part.file).into_iter().skip(1);
        ancestry
            .map(|(ty, _)| {
                (self.cx.name_of(ty), model.definition(ty).is_none_or(|id| !model.is_source(id)))
            })
            .collect()
    }

    fn is_discovered(&self, id: TypeId) -> bool {
        let def = self.cx.model.type_def(id);
        def.kind == TypeKind::Class
            && (tables::CONVENTIONAL_ENDINGS.iter().any(|ending| def.name.ends_with(ending))
                && is_visible(self.cx.model, id)
                || self.ancestors(id).iter().any(|&(name, is_foreign)| {
                    is_foreign && tables::DISCOVERED_BASES.contains(&name)
                }))
    }

    fn is_engine_script(&self, id: TypeId) -> bool {
        let model = self.cx.model;
        let has_foreign_base = || {
            self.ancestors(id)
                .iter()
                .any(|&(name, is_foreign)| is_foreign && !tables::PLAIN_SUPERTYPES.contains(&name))
        };
        let imports_engine = |class: TypeId| {
            model
                .parts(class)
                .iter()
                .any(|part| tables::ENGINES.iter().any(|engine| self.cx.imports(part.file, engine)))
        };
        has_foreign_base() && self.cx.source_chain(id).into_iter().any(imports_engine)
    }

    fn spares_type(&self, node: NodeId, entity: Entity, id: TypeId) -> Option<&'static str> {
        let (model, def) = (self.cx.model, self.cx.model.type_def(id));
        let is_concrete =
            !def.flags.contains(TypeFlags::ABSTRACT) && def.kind != TypeKind::Interface;
        let has_statements = || {
            self.cx
                .sites_of(entity.symbol)
                .iter()
                .any(|site| site.kind == sharpsight_semantic::BodyKind::TopLevel)
        };
        let inherits_attributed_method = || {
            let members =
                self.cx.source_chain(id).into_iter().skip(1).flat_map(|base| model.members(base));
            members
                .filter(|&id| model.member(id).kind == MemberKind::Method)
                .any(|id| has_telling_attribute(entity.related(Symbol::Member(id))))
        };
        Some(match () {
            () if is_visible(model, id) && !self.query.public_types && !self.is_subject(node) => {
                "public"
            }
            () if def.name == "Program" && has_statements() => "entry point",
            () if is_polyfill(model, id) => "it stands in for a framework's API",
            () if self.words.in_markup.contains(def.name.as_str()) => "named in markup",
            () if has_telling_attribute(entity) || is_concrete && inherits_attributed_method() => {
                "has an attribute that a framework may look for"
            }
            () if self.reflection.scanned.contains(&node) => "an assembly scan loads it",
            () if is_concrete && (self.is_discovered(id) || self.is_engine_script(id)) => {
                "a framework discovers it"
            }
            () => return None,
        })
    }

    fn spares_member(&self, node: NodeId, entity: Entity, id: MemberId) -> Option<Spared> {
        let (model, member) = (self.cx.model, self.cx.model.member(id));
        let (owner, owner_node, name) =
            (member.owner, self.graph.type_of(node), member.name.as_str());
        let (is_public, is_constructor) =
            (member.access == Access::Public, member.kind == MemberKind::Constructor);
        if member.kind == MemberKind::Method && member.is_static() && name == "Main" {
            return Some(Spared::Always("entry point"));
        }
        if has_telling_attribute(entity) {
            let reason = "has an attribute that a framework may look for";
            return Some(if member.kind == MemberKind::Method {
                Spared::Always(reason)
            } else {
                Spared::WithType(reason)
            });
        }
        let has_source_base = || self.graph.edges_from(node).any(|edge| edge.kind.is_subtyping());
        let has_unknown_base = || model.supertypes(model.instance_type(owner)).unknown.is_some();
        let is_stored = || {
            let mut attributes = entity.related(Symbol::Type(owner)).attributes();
            attributes.any(|it| tables::STORING_ATTRIBUTES.contains(&it.name()))
        };
        let is_only_constructor = || {
            model.members_named(owner, member.name).len() == 1
                || model.signature(id).parameters.is_empty()
        };
        let is_handled = self.reflection.handled.contains(&owner_node)
            || self.reflection.scanned.contains(&owner_node);
        Some(Spared::WithType(match () {
            () if member.access >= Access::Protected
                && is_visible(model, owner)
                && !self.query.public_members
                && self.query.subject != Some(node) =>
            {
                "public"
            }
            () if entity.places().iter().any(|&place| {
                !entity.snapshot.is_written(place.file, entity.name_offset(place))
                    || entity.snapshot.source(place.file).relative_path.ends_with("xaml")
            }) =>
            {
                "declared by markup"
            }
            () if is_polyfill(model, owner) => "it stands in for a framework's API",
            () if (member.is_override() || member.is_explicit_implementation)
                && !has_source_base() =>
            {
                "overrides or implements a compiled member"
            }
            () if is_public && !member.is_static() && has_unknown_base() => {
                "may implement a member of a missing package"
            }
            () if is_constructor
                && (member.is_static() || is_only_constructor() || is_handled && is_public) =>
            {
                "constructor"
            }
            () if is_constructor
                && model
                    .signature(id)
                    .parameters
                    .iter()
                    .any(|it| self.cx.name_of(it.ty) == "StreamingContext") =>
            {
                "a serializer may use it"
            }
            () if tables::is_conventional_member(name) || model.lacks_defining_part(id) => {
                "called by convention"
            }
            () if is_data(member.kind)
                && (is_public && is_handled
                    || member.kind == MemberKind::Field && !member.is_static() && is_stored()) =>
            {
                "a serializer may use it"
            }
            () if self.reflection.enumerated_whole.contains(&owner_node)
                || is_public && self.reflection.enumerated.contains(&owner_node) =>
            {
                "reflection lists its type's members"
            }
            () if self.words.in_markup.contains(name)
                && (!entity.is_private() || model.is_partial(owner)) =>
            {
                "named in markup"
            }
            () if is_public && self.is_discovered(owner) => "a framework may call it",
            () if (is_public
                || tables::is_engine_message(name) && member.kind == MemberKind::Method)
                && self.is_engine_script(owner) =>
            {
                "the engine may use it"
            }
            () => return None,
        }))
    }

    /// Why deleting something that nothing uses may still do harm.
    pub fn doubt(&self, node: NodeId) -> Option<&'static str> {
        let entity = self.graph.nodes[node].entity()?;
        let (snapshot, model) = (self.cx.snapshot, self.cx.model);
        let (owner, compilation) = (owner_of(model, entity.symbol)?, entity.compilation()?);
        let (inputs, name) =
            (inputs_of(snapshot, compilation), name_of(model, entity.symbol).as_str());
        let lacks_references = snapshot.missing_references(compilation).next().is_some();
        let is_in_solution = |friend: &sharpsight_semantic::Name| {
            model.compilation_ids().any(|id| model.input(id).assembly_name == *friend)
        };
        let member = entity.member().map(|id| model.member(id));
        let kind = member.map(|member| member.kind);
        let is_sought = |&(name, _): &(&str, bool)| !tables::PLAIN_SUPERTYPES.contains(&name);
        Some(match () {
            () if is_visible(model, owner)
                && member.is_none_or(|it| it.access >= Access::Protected) =>
            {
                "it is public, so other assemblies or configuration may name it"
            }
            () if self.words.in_strings.contains(name) => "a string spells its name",
            () if !entity.is_private()
                && !model.friend_assemblies(compilation).iter().all(is_in_solution) =>
            {
                "InternalsVisibleTo opens it to an assembly outside the solution"
            }
            () if !entity.is_private() && !self.graph.gaps.is_empty() => {
                "a project or file did not load"
            }
            () if inputs.has_analyzer_projects && self.words.in_generators.contains(name) => {
                "a source generator of the solution spells its name"
            }
            () if model.is_partial(owner)
                && (inputs.has_analyzer_projects
                    || !inputs.packages.is_empty()
                        && has_telling_attribute(entity.related(Symbol::Type(owner)))) =>
            {
                "its type is partial, and a generator may write the other part"
            }
            () if entity.is_type()
                && self.reflection.has_scans
                && self.ancestors(owner).iter().any(is_sought) =>
            {
                "an assembly scan may load it by its base or interface"
            }
            () if entity.is_type()
                && model.supertypes(model.instance_type(owner)).unknown.is_some() =>
            {
                "a missing package may discover it by its base or interface"
            }
            () if matches!(kind, Some(MemberKind::Operator | MemberKind::Conversion)) => {
                "operators come in pairs, and their uses are unspelled"
            }
            () if kind == Some(MemberKind::Constructor)
                && lacks_references
                && !entity.is_private() =>
            {
                "a new() among the arguments of a missing package's method may call it"
            }
            () if model.type_def(owner).kind == TypeKind::Enum && member.is_some() => {
                "its number may be stored, or give later members theirs"
            }
            () if kind == Some(MemberKind::Field)
                && model.type_def(owner).kind == TypeKind::Struct
                && !entity.is_static() =>
            {
                "it is part of a struct's layout"
            }
            () if member.is_some_and(|it| {
                is_data(it.kind)
                    && it.access == Access::Public
                    && !it.flags.contains(MemberFlags::CONST)
            }) =>
            {
                "a serializer or a binding may read it"
            }
            () if member.is_some_and(|it| it.access == Access::Public)
                && self.reflection.handled.contains(&self.graph.type_of(node)) =>
            {
                "its type is handed to generic code or reflection"
            }
            () if member.is_some_and(|it| it.access == Access::Public && !it.is_static())
                && self.reflection.lists_members =>
            {
                "the solution lists members by reflection, and an instance may reach that code"
            }
            () if self.has_extensions(node)
                && entity.variants().iter().any(|&it| self.borrows(entity.related(it))) =>
            {
                "it may stand in for an API that a framework whose pack is absent lacks"
            }
            () => return None,
        })
    }

    fn has_extensions(&self, node: NodeId) -> bool {
        self.graph
            .with_members(node)
            .filter_map(|part| self.graph.nodes[part].entity())
            .any(|part| part.is_extension())
    }

    fn borrows(&self, entity: Entity) -> bool {
        entity
            .compilation()
            .is_some_and(|id| inputs_of(self.cx.snapshot, id).borrowed_framework.is_some())
    }
}
