//! Says why a type or member is alive though nothing in the graph uses it.
//!
//! The rules of each function stand in order of precedence: the first that holds gives the reason.

use sharpsight_frameworks::{Link, LinkKind, has_telling_attribute, stores_all_fields};
use sharpsight_navigation::{Entity, name_of};
use sharpsight_semantic::{
    Access, BodyKind, MemberId, MemberKind, Place, Symbol, TypeFlags, TypeId, TypeKind,
};

use super::judge::{Judge, is_data};
use crate::graph::NodeId;

const HAS_ATTRIBUTE: &str = "has an attribute that a framework may look for";
const IS_POLYFILL: &str = "it stands in for a framework's API";
const IS_SERIALIZED: &str = "a serializer may use it";

/// Why something is alive without a use.
#[derive(Clone, Copy)]
pub(super) enum Spared {
    Always(&'static str),
    /// It is alive as long as its type is.
    WithType(&'static str),
}

impl<'s> Judge<'_, 's> {
    pub fn spares(&self, node: NodeId) -> Option<Spared> {
        let entity = self.graph.nodes[node].entity()?;
        if self.graph.nodes[node].in_test && !self.query.tests {
            return Some(Spared::Always("test code"));
        }
        let files: Vec<_> =
            entity.places().iter().map(|place| self.snapshot.source(place.file)).collect();
        if files.iter().any(|file| file.is_generated)
            || files.iter().all(|file| file.origin.is_none() && file.looks_generated())
        {
            return Some(Spared::Always("generated"));
        }
        if entity.is_type() && files.iter().any(|file| file.origin.is_some()) {
            return Some(Spared::Always("declared by markup"));
        }
        if self.is_named_in_inactive_code(node, entity) {
            let reason = "named in inactive #if code";
            let needs_instance = !entity.is_type() && !entity.is_static();
            return Some(if needs_instance {
                Spared::WithType(reason)
            } else {
                Spared::Always(reason)
            });
        }
        match entity.symbol {
            Symbol::Type(id) => self.spares_type(node, entity, id).map(Spared::Always),
            _ => self.spares_member(node, entity, entity.member()?),
        }
    }

    /// Only the files of its outermost type can name what is private.
    fn is_named_in_inactive_code(&self, node: NodeId, entity: Entity) -> bool {
        let name = name_of(self.model, entity.symbol).as_str();
        let Some(paths) = self.words.in_inactive_code.get(name) else { return false };
        if !entity.is_private() {
            return true;
        }
        let outermost = self.graph.nesting(node).last().unwrap_or(node);
        let Some(holder) = self.graph.nodes[outermost].entity() else { return false };
        let is_among_them =
            |part: &Place| paths.contains(&self.snapshot.source(part.file).relative_path.as_str());
        holder.places().iter().any(is_among_them)
    }

    fn spares_type(&self, node: NodeId, entity: Entity<'s>, id: TypeId) -> Option<&'static str> {
        let def = self.model.type_def(id);
        let is_asked_about = self.graph.nesting(node).any(|it| self.query.subject == Some(it));
        if self.is_visible(id) && !self.query.public_types && !is_asked_about {
            return Some("public");
        }
        if def.name == "Program"
            && self.cx.sites_of(entity.symbol).iter().any(|site| site.kind == BodyKind::TopLevel)
        {
            return Some("entry point");
        }
        if self.is_polyfill(id) {
            return Some(IS_POLYFILL);
        }
        if self.words.in_markup.contains(def.name.as_str()) {
            return Some("named in markup");
        }
        let is_concrete =
            !def.flags.contains(TypeFlags::ABSTRACT) && def.kind != TypeKind::Interface;
        if has_telling_attribute(entity) || is_concrete && self.inherits_marked_method(entity, id) {
            return Some(HAS_ATTRIBUTE);
        }
        if self.reflection.scanned.contains(&node) {
            return Some("an assembly scan loads it");
        }
        if is_concrete && self.links.to(entity).iter().any(|link| link.kind == LinkKind::Discovers)
        {
            return Some("a framework discovers it");
        }
        None
    }

    fn spares_member(&self, node: NodeId, entity: Entity<'s>, id: MemberId) -> Option<Spared> {
        let member = self.model.member(id);
        let is_method = member.kind == MemberKind::Method;
        if is_method && member.is_static() && member.name == "Main" {
            return Some(Spared::Always("entry point"));
        }
        // A framework that looks for marked methods creates their class too.
        if has_telling_attribute(entity) {
            let spared = if is_method { Spared::Always } else { Spared::WithType };
            return Some(spared(HAS_ATTRIBUTE));
        }
        self.spares_by_declaration(node, entity, id)
            .or_else(|| self.spares_for_unseen_user(node, entity, id))
            .map(Spared::WithType)
    }

    /// The reasons that lie in how a member is declared.
    fn spares_by_declaration(
        &self,
        node: NodeId,
        entity: Entity<'s>,
        id: MemberId,
    ) -> Option<&'static str> {
        let member = self.model.member(id);
        let is_exported = member.access >= Access::Protected && self.is_visible(member.owner);
        if is_exported && !self.query.public_members && self.query.subject != Some(node) {
            return Some("public");
        }
        let is_in_markup = |&place: &Place| {
            !self.snapshot.is_authored(place.file, entity.name_offset(place))
                || self.snapshot.source(place.file).relative_path.ends_with("xaml")
        };
        if entity.places().iter().any(is_in_markup) {
            return Some("declared by markup");
        }
        if self.is_polyfill(member.owner) {
            return Some(IS_POLYFILL);
        }
        if (member.is_override() || member.is_explicit_implementation)
            && !self.graph.edges_from(node).any(|edge| edge.kind.is_subtyping())
        {
            return Some("overrides or implements a compiled member");
        }
        if member.access == Access::Public
            && !member.is_static()
            && self.has_unknown_base(member.owner)
        {
            return Some("may implement a member of a missing package");
        }
        None
    }

    /// The reasons that lie in what the runtime, reflection or a framework may do with a member.
    fn spares_for_unseen_user(
        &self,
        node: NodeId,
        entity: Entity<'s>,
        id: MemberId,
    ) -> Option<&'static str> {
        let (model, reflection) = (self.model, &self.reflection);
        let member = model.member(id);
        let name = member.name.as_str();
        let class = self.graph.type_of(node);
        let is_public = member.access == Access::Public;
        let is_open_to_reflection = is_public
            && (reflection.handled.contains(&class) || reflection.scanned.contains(&class));

        if member.kind == MemberKind::Constructor {
            let parameters = &model.signature(id).parameters;
            let is_only_one = model.members_named(member.owner, member.name).len() == 1;
            if member.is_static() || is_only_one || parameters.is_empty() || is_open_to_reflection {
                return Some("constructor");
            }
            if parameters
                .iter()
                .any(|parameter| self.cx.name_of(parameter.ty) == "StreamingContext")
            {
                return Some(IS_SERIALIZED);
            }
        }
        if model.lacks_defining_part(id) {
            return Some("called by convention");
        }
        let is_instance_field = member.kind == MemberKind::Field && !member.is_static();
        if is_data(member.kind) && is_open_to_reflection
            || is_instance_field && stores_all_fields(entity.related(Symbol::Type(member.owner)))
        {
            return Some(IS_SERIALIZED);
        }
        if reflection.enumerated_whole.contains(&class)
            || is_public && reflection.enumerated.contains(&class)
        {
            return Some("reflection lists its type's members");
        }
        // Markup can be the other part of a partial class, and so name what is private.
        if self.words.in_markup.contains(name)
            && (!entity.is_private() || model.is_partial(member.owner))
        {
            return Some("named in markup");
        }
        self.links.to(entity).iter().find_map(reason_of)
    }

    /// A source type in `System` is there for the compiler, or for frameworks that lack it.
    fn is_polyfill(&self, id: TypeId) -> bool {
        self.model.type_def(id).namespace.as_str().split('.').next() == Some("System")
    }

    /// A class without attributes may still inherit tests or actions.
    fn inherits_marked_method(&self, class: Entity, id: TypeId) -> bool {
        let model = self.model;
        let bases = self.cx.source_chain(id).into_iter().skip(1);
        bases.flat_map(|base| model.members(base)).any(|member| {
            model.member(member).kind == MemberKind::Method
                && has_telling_attribute(class.related(Symbol::Member(member)))
        })
    }
}

fn reason_of(link: &Link) -> Option<&'static str> {
    match link.kind {
        LinkKind::Calls if link.name.is_some() => Some("called by convention"),
        LinkKind::Calls => Some("a framework may call it"),
        LinkKind::Stores => Some(IS_SERIALIZED),
        LinkKind::Discovers | LinkKind::Names => None,
    }
}
