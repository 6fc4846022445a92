//! Turns what each body uses, and what each type inherits, into edges.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_frameworks::{Context, message_handlers};
use sharpsight_navigation::{
    AnalysisError, Entity, EntityKind, Scope, direct_supertypes, source_types,
};
use sharpsight_semantic::{
    BodyKind, BodySite, Cause, FileId, MemberFlags, MemberId, MemberKind, MemberRef, Model, Role,
    Symbol, Ty, TypeFlags, TypeId, TypeKind, Unresolved, Usage, Use,
};
use sharpsight_syntax::Kind;
use sharpsight_syntax::is_name_char;
use sharpsight_workspace::{BodyFacts, Control, Receiver, Snapshot};

use super::{Aside, AsideKind, At, Doubt, Edge, EdgeKind, Graph, NodeId, Runs, Sought};

/// What one file or type adds to the graph.
#[derive(Default)]
struct Found {
    edges: Vec<Edge>,
    doubts: Vec<Doubt>,
    asides: Vec<Aside>,
}

struct Reader<'a, 's> {
    graph: &'a Graph<'s>,
    snapshot: &'s Snapshot,
    model: &'s Model,
    /// The lookups that could mean some node. Other failures are no doubt about the graph.
    relevant: FxHashSet<Sought>,
}

pub(super) fn add<'s>(
    graph: &mut Graph<'s>,
    snapshot: &'s Snapshot,
    control: &'s Control,
) -> Result<(), AnalysisError> {
    let entities = graph
        .nodes
        .iter()
        .filter_map(|node| node.entity())
        .filter(|entity| entity.kind() != EntityKind::Constructor);
    let reader = Reader {
        graph,
        snapshot,
        model: snapshot.model(),
        relevant: entities.flat_map(Sought::for_entity).collect(),
    };
    let scope = Scope::everything(snapshot);
    let files: Vec<_> = snapshot.files().iter().flat_map(|file| &file.ids).copied().collect();
    let mut parts =
        files.par_iter().map(|&file| reader.file(file, control)).collect::<Result<Vec<_>, _>>()?;
    let cx = Context::new(snapshot, control);
    parts.par_extend(source_types(&scope).into_par_iter().map(|id| reader.hierarchy(&cx, id)));
    control.check()?;

    // An edge keeps its first site, and a file that several frameworks compile counts once.
    let mut seen_edges = FxHashSet::default();
    let mut seen_doubts = FxHashSet::default();
    for part in parts {
        for edge in part.edges {
            if seen_edges.insert((edge.source, edge.target, edge.kind, edge.runs)) {
                graph.edges.push(edge);
            }
        }
        for doubt in part.doubts {
            let (_, offset) = doubt.at;
            if seen_doubts.insert((doubt.source, doubt.sought.name, offset)) {
                graph.doubts.push(doubt);
            }
        }
        graph.asides.extend(part.asides);
    }
    Ok(())
}

impl Reader<'_, '_> {
    fn node(&self, symbol: Symbol) -> Option<NodeId> {
        self.graph.node_of(self.model, symbol)
    }

    fn file(&self, file: FileId, control: &Control) -> Result<Found, AnalysisError> {
        let mut found = Found::default();
        for (index, site) in self.snapshot.bodies(file).iter().enumerate() {
            let facts = self.snapshot.facts(file, index, control)?;
            let source = site.owner.and_then(|owner| self.node(owner));
            for used in &facts.uses {
                match &used.target {
                    Ok(symbol) => self.bound(&mut found, site, facts, source, used, *symbol),
                    Err(failure) if used.usage != Usage::Doc => {
                        self.failed(&mut found, source, failure, (file, used.site.start))
                    }
                    Err(_) => {}
                }
            }
        }
        Ok(found)
    }

    /// Records a use that is bound to `symbol`. `source` is the node whose code holds it.
    fn bound(
        &self,
        found: &mut Found,
        site: &BodySite,
        facts: &BodyFacts,
        source: Option<NodeId>,
        used: &Use,
        symbol: Symbol,
    ) {
        if used.role == Role::Var {
            return;
        }
        let Some(target) = self.node(symbol) else { return };
        let file = site.place.file;
        let at = (file, used.site.start);
        let mut aside = |kind| found.asides.push(Aside { kind, source, target, at });
        if matches!(symbol, Symbol::Type(_)) && is_handle(self.snapshot.outline(file).text(), used)
        {
            aside(AsideKind::Handle);
        }
        if site.kind == BodyKind::Initializer && used.usage == Usage::Call {
            aside(AsideKind::Effect);
        }
        let source = match (source, used.usage) {
            (_, Usage::Doc) => return aside(AsideKind::Doc),
            (None, _) if self.is_in_using(site, used) => return aside(AsideKind::Using),
            (None, _) => return aside(AsideKind::AssemblyAttribute),
            (Some(source), _) => source,
        };
        let (kind, runs) = match (symbol, used.usage) {
            (_, Usage::NameOf) => (EdgeKind::References, Runs::Nothing),
            (Symbol::Member(id), usage) => {
                let runs = match facts.receiver(used.site, self.model.member(id).name) {
                    Some(Receiver::Base) => Runs::Itself,
                    Some(Receiver::Typed { ty, .. }) => Runs::Through(ty),
                    None => Runs::AnyOverride,
                };
                let calls = matches!(usage, Usage::Call | Usage::MethodGroup | Usage::New);
                (if calls { EdgeKind::Calls } else { EdgeKind::References }, runs)
            }
            (Symbol::Type(id), _) if site.kind == BodyKind::Header => {
                (self.kind_in_header(site, used, id), Runs::AnyOverride)
            }
            _ => (EdgeKind::References, Runs::AnyOverride),
        };
        let source = if kind == EdgeKind::Injects { self.graph.type_of(source) } else { source };
        if source != target {
            found.edges.push(Edge { source, target, kind, runs, at: Some(at) });
        }
    }

    fn is_in_using(&self, site: &BodySite, used: &Use) -> bool {
        let mut children = self.snapshot.outline(site.place.file).node(site.place.node).children();
        children.any(|child| {
            child.kind() == Kind::UsingDirective && child.span().contains(used.site.start)
        })
    }

    /// The kind of edge to a type that the header of a type or member names.
    fn kind_in_header(&self, site: &BodySite, used: &Use, named: TypeId) -> EdgeKind {
        let model = self.model;
        let is_named = |ty: Ty| model.definition(ty) == Some(named);
        // `IEnumerable<IRule>` and `Task<Cart>` stand for what they hold.
        let holds_it = |ty: Ty| is_named(ty) || model.type_args(ty).iter().copied().any(is_named);
        let is_interface = |id| model.type_def(id).kind == TypeKind::Interface;
        let injects_it = |constructor: MemberId| {
            let kind = model.type_def(named).kind;
            matches!(kind, TypeKind::Class | TypeKind::Interface | TypeKind::Delegate)
                && injected_constructor(model, model.member(constructor).owner) == Some(constructor)
                && model.signature(constructor).parameters.iter().any(|it| holds_it(it.ty))
        };
        let returns_it = |method: MemberId| {
            let name = site.place.name_span(self.snapshot.outline(site.place.file));
            used.site.start < name.start && holds_it(model.signature(method).ty)
        };
        match (site.owner, used.usage) {
            (Some(Symbol::Type(id)), Usage::Base)
                if direct_supertypes(model, id).into_iter().any(is_named) =>
            {
                let implements = is_interface(named) && !is_interface(id);
                if implements { EdgeKind::Implements } else { EdgeKind::Inherits }
            }
            (Some(Symbol::Type(id)), Usage::Type)
                if model.primary_constructor(id).is_some_and(injects_it) =>
            {
                EdgeKind::Injects
            }
            (Some(Symbol::Member(id)), Usage::Type) => match model.member(id).kind {
                MemberKind::Constructor if injects_it(id) => EdgeKind::Injects,
                MemberKind::Method if returns_it(id) => EdgeKind::Returns,
                _ => EdgeKind::References,
            },
            _ => EdgeKind::References,
        }
    }

    fn failed(&self, found: &mut Found, source: Option<NodeId>, failure: &Unresolved, at: At) {
        // A call all of whose candidates are compiled cannot mean a node.
        let mut may_mean_a_node = failure.candidates.is_empty();
        for target in failure.candidates.iter().filter_map(|&id| self.node(Symbol::Member(id))) {
            found.asides.push(Aside { kind: AsideKind::Candidate, source, target, at });
            may_mean_a_node = true;
        }
        // With an error of its own the lookup ran to its end, and what it missed lies in the
        // missing reference.
        let is_extension_only = failure.cause == Cause::MissingReference && failure.is_own_fault()
            || failure.could_only_be_extension() && failure.cause != Cause::NotFound;
        let sought = Sought { name: failure.name, is_extension_only };
        if let Some(source) = source
            && may_mean_a_node
            && self.relevant.contains(&sought)
        {
            found.doubts.push(Doubt { source, sought, at });
        }
    }

    /// The edges between members that override or implement one another, and from handlers to their
    /// messages.
    fn hierarchy(&self, cx: &Context, class: TypeId) -> Found {
        let model = self.model;
        let mut found = Found::default();
        let mut relate = |member, above, kind| self.relate(&mut found, class, member, above, kind);
        for member in model.members(class) {
            if let Some(base) = model.overridden(member) {
                relate(member, Symbol::Member(base.id), EdgeKind::Overrides);
            }
        }
        let ty = model.instance_type(class);
        for &interface in &model.supertypes(ty).interfaces {
            let Some(definition) = model.definition(interface) else { continue };
            for wanted in model.members(definition) {
                let flags = model.member(wanted).flags;
                if flags.intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL)
                    && let Some(own) = model.implementation(ty, &MemberRef::new(wanted, interface))
                {
                    relate(own.id, Symbol::Member(wanted), EdgeKind::Implements);
                }
            }
        }
        for (handler, message) in message_handlers(cx, class) {
            if model.is_source(message) {
                relate(handler, Symbol::Type(message), EdgeKind::Handles);
            }
        }
        found
    }

    /// Records that, for `class`, a member overrides, implements or handles `above`.
    fn relate(
        &self,
        found: &mut Found,
        class: TypeId,
        member: MemberId,
        above: Symbol,
        kind: EdgeKind,
    ) {
        let Some(source) = self.node(Symbol::Member(member)) else { return };
        // A member that the compiler declares has its type's node, and no edges of its own.
        if self.graph.nodes[source].is_type {
            return;
        }
        let entity = Entity::new(self.snapshot, Symbol::Member(member));
        let at = entity.places().first().map(|&place| (place.file, entity.name_offset(place)));
        match (self.node(above), at) {
            (Some(target), _) if target != source => {
                found.edges.push(Edge { source, target, kind, runs: Runs::AnyOverride, at });
            }
            (None, Some(at)) => found.asides.push(Aside {
                kind: AsideKind::Contract,
                source: self.node(Symbol::Type(class)),
                target: source,
                at,
            }),
            _ => {}
        }
    }
}

/// The primary constructor of a class, or else the first of its widest. A record's parameters are
/// data, and not injected.
fn injected_constructor(model: &Model, id: TypeId) -> Option<MemberId> {
    let def = model.type_def(id);
    if def.kind != TypeKind::Class || def.flags.contains(TypeFlags::RECORD) {
        return None;
    }
    model.primary_constructor(id).or_else(|| {
        let constructors = model.members_named(id, ".ctor".into()).into_iter();
        constructors.rev().max_by_key(|&id| model.signature(id).parameters.len())
    })
}

/// Whether a type's name stands in `typeof` or among type arguments. It errs towards yes.
fn is_handle(text: &str, used: &Use) -> bool {
    let before = text[..used.site.start as usize]
        .trim_end_matches(|c| is_name_char(c) || matches!(c, '.' | ':'))
        .trim_end();
    let after = text[used.site.end as usize..]
        .trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '?' | '[' | ']'));
    match before.strip_suffix('(') {
        Some(before) => before.trim_end().ends_with("typeof"),
        None => before.ends_with(['<', ',']) && after.starts_with(['>', ',', '<']),
    }
}
