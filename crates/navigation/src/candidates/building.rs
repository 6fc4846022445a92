//! Builds the [`Filter`] for an entity, from all the ways in which C# can use one.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_semantic::{
    Known, MemberId, MemberKind, Name, Symbol, TypeId, TypeKind, operator_token,
};
use sharpsight_syntax::{Features, Kind, Modifiers, Node, Shape};
use sharpsight_workspace::Snapshot;

use super::Filter;
use super::features::{operator_features, patterns_calling, unspelled_uses};
use super::words::aliases_in;
use crate::entity::{Entity, EntityKind};
use crate::hierarchy::descendants;
use crate::select::spelling::keyword_of_type;

/// A declaration whose callers may use a member that neither they nor its name spell. A call of
/// `void Log(params Lines lines)` runs the constructor of `Lines` and its `Add`, and a call of
/// `T Make<T>() where T : new()` runs that of its type argument.
#[derive(PartialEq, Eq, Hash)]
enum Carrier {
    Method(Name),
    /// A constructor, an indexer, a delegate or an extension block, whose uses need not spell anything.
    Nameless,
}

impl Filter {
    /// Accepts the bodies that could use an entity, by name or otherwise.
    pub fn of(entity: Entity) -> Self {
        let mut filter = Self::default();
        match entity.symbol {
            Symbol::Type(id) => filter.add_type(entity, id),
            Symbol::Member(id) => filter.add_member(entity, id),
            Symbol::Namespace(dotted) => {
                filter.words.extend(dotted.as_str().rsplit('.').next().map(str::to_owned))
            }
            _ => filter.words.push(entity.name().to_owned()),
        }
        if entity.is_type()
            || matches!(entity.kind(), EntityKind::Constructor | EntityKind::Namespace)
        {
            filter.add_aliases(entity.snapshot);
        }
        if let Some(id) = entity.member() {
            filter.add_carriers(entity, id);
        }
        filter
    }

    /// Adds the aliases that `using` directives give to any of the words, and the aliases of those.
    pub fn add_aliases(&mut self, snapshot: &Snapshot) {
        let mut next = 0;
        while let Some(word) = self.words.get(next) {
            next += 1;
            let files = snapshot.files().iter().flat_map(|source| &source.ids);
            let aliases: Vec<_> = files
                .map(|&file| snapshot.outline(file))
                .filter(|tree| tree.may_mention(word))
                .flat_map(|tree| aliases_in(tree, word))
                .collect();
            for alias in aliases {
                if !self.words.contains(&alias) {
                    self.words.push(alias);
                }
            }
        }
    }

    /// Adds the ways to name or to create the type `id`. `entity` is that type or its constructor.
    fn add_type(&mut self, entity: Entity, id: TypeId) {
        let model = entity.model();
        let def = model.type_def(id);
        self.words.push(def.name.to_string());
        if def.namespace == "System" {
            let keyword = keyword_of_type(&def.name).or(def.known.and_then(Known::keyword));
            self.words.extend(keyword.map(str::to_owned));
        }
        if let Some(short) = def.name.strip_suffix("Attribute")
            && !short.is_empty()
        {
            self.words.push(short.to_owned());
        }

        let ty = entity.related(Symbol::Type(id));
        if !ty.is_abstract() && !model.members_named(id, ".ctor".into()).is_empty() {
            self.features |= Features::TARGET_TYPED_NEW;
        }
        if def.kind != TypeKind::Interface {
            let derived = descendants(ty).into_iter().map(Symbol::Type);
            for symbol in ty.variants().into_iter().chain(derived) {
                self.constructing
                    .extend(ty.related(symbol).places().iter().map(|place| place.file));
            }
        }
    }

    fn add_member(&mut self, entity: Entity, id: MemberId) {
        let model = entity.model();
        let member = model.member(id);
        match member.kind {
            MemberKind::Constructor => {
                self.add_type(entity, member.owner);
                self.features |= Features::COLLECTION_EXPRESSION
                    | Features::WITH
                    | Features::INTERPOLATED_STRING;
            }
            MemberKind::Operator => {
                // A `cref` names an operator by this keyword, or as `op_Addition`.
                self.words.extend(["operator".to_owned(), member.name.to_string()]);
                match operator_token(&member.name).and_then(operator_features) {
                    Some(features) => self.features |= features,
                    None => self.accepts_all = true,
                }
            }
            MemberKind::Conversion | MemberKind::Indexer => self.accepts_all = true,
            _ => {
                self.words.push(member.name.to_string());
                self.words.extend(entity.generated_for().map(|it| it.name().to_owned()));
                // The accessors of an extension property can be called as static methods.
                if member.kind == MemberKind::Property && model.is_in_extension_block(id) {
                    self.words.push(format!("get_{}", member.name));
                    self.words.push(format!("set_{}", member.name));
                }
                self.features |= unspelled_uses(model, id, &member.name);
                // Any `name(...)` may call a delegate.
                self.accepts_all = member.name == "Invoke"
                    && model.type_def(member.owner).kind == TypeKind::Delegate;
            }
        }
    }

    /// Adds the [`Carrier`]s of a member.
    fn add_carriers(&mut self, entity: Entity, id: MemberId) {
        let (snapshot, model) = (entity.snapshot, entity.model());
        let member = model.member(id);
        let is_constructor = member.kind == MemberKind::Constructor;
        let may_make_collection = if is_constructor {
            let interfaces = &model.supertypes(model.instance_type(member.owner)).interfaces;
            interfaces.iter().any(|&ty| model.is(ty, Known::IEnumerable))
        } else {
            let may_be_builder =
                member.is_static() && self.features.contains(Features::COLLECTION_EXPRESSION);
            member.name == "Add" || member.name == "GetEnumerator" || may_be_builder
        };
        let may_meet_constraint = is_constructor && model.signature(id).parameters.is_empty();
        if !may_make_collection && !may_meet_constraint {
            return;
        }

        let carries = |node: &Node| {
            (may_make_collection && is_custom_params(*node))
                || (may_meet_constraint && is_new_constraint(*node))
        };
        let files = snapshot.files().par_iter().flat_map_iter(|source| &source.ids);
        let carriers: FxHashSet<Carrier> = files
            .flat_map_iter(|&file| snapshot.outline(file).root().descendants())
            .filter(carries)
            .filter_map(carrier_around)
            .collect();
        for carrier in carriers {
            match carrier {
                Carrier::Method(name) => {
                    self.features |= patterns_calling(&name);
                    self.carriers.push(name.to_string());
                }
                Carrier::Nameless => self.accepts_all = true,
            }
        }
    }
}

/// Whether a node is a `params` parameter of a type that may be one of the solution's collections.
fn is_custom_params(node: Node) -> bool {
    let Shape::Parameter { modifiers, ty: Some(ty), .. } = node.shape() else { return false };
    let written = ty.text();
    modifiers.contains(Modifiers::PARAMS)
        && !written.trim_end_matches('?').ends_with(']')
        && !written.contains("Span<")
        && !written.contains("IEnumerable<")
}

fn is_new_constraint(node: Node) -> bool {
    node.kind() == Kind::Constraint && node.text().starts_with("new")
}

/// The declaration that has a parameter or a constraint. A type's constraint makes no carrier,
/// since its type arguments are always spelled.
fn carrier_around(node: Node) -> Option<Carrier> {
    let holder = node.ancestors().find(|outer| outer.kind() != Kind::ConstraintClause)?;
    match holder.shape() {
        Shape::Method { name, .. } => Some(Carrier::Method(name.name())),
        _ if node.kind() == Kind::Parameter || holder.kind() == Kind::Extension => {
            Some(Carrier::Nameless)
        }
        _ => None,
    }
}
