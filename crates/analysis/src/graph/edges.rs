//! Turns what each body uses, and what each type inherits, into edges.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_frameworks::{Context, message_handlers};
use sharpsight_navigation::{
    AnalysisError, Entity, Scope, direct_supertypes, is_name_char, source_types,
};
use sharpsight_semantic::{
    BodyKind, BodySite, Cause, FileId, MemberFlags, MemberId, MemberKind, MemberRef, Model, Name,
    Role, Symbol, Ty, TypeFlags, TypeId, TypeKind, Unresolved, Usage, Use,
};
use sharpsight_workspace::{BodyFacts, Control, Receiver, Snapshot};

use super::{Aside, AsideKind, At, Doubt, Edge, EdgeKind, Graph, NodeId, Runs};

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
    /// The doubts that could mean some node.
    doubted: FxHashSet<(Name, bool)>,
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
        .filter(|entity| entity.kind() != "constructor");
    let reader = Reader {
        graph,
        snapshot,
        model: snapshot.model(),
        doubted: entities.flat_map(Doubt::keys_of).collect(),
    };
    let scope = Scope::everything(snapshot);
    let files: Vec<_> = snapshot.files().iter().flat_map(|file| &file.ids).copied().collect();
    let mut parts =
        files.par_iter().map(|&file| reader.file(file, control)).collect::<Result<Vec<_>, _>>()?;
    let cx = Context::new(snapshot, control);
    parts.par_extend(source_types(&scope).into_par_iter().map(|id| reader.hierarchy(&cx, id)));
    control.check()?;

    let (mut edges, mut doubts) = (FxHashSet::default(), FxHashSet::default());
    for part in parts {
        let is_new = |edge: &Edge| edges.insert((edge.source, edge.target, edge.kind, edge.runs));
        graph.edges.extend(part.edges.into_iter().filter(is_new));
        graph.doubts.extend(
            part.doubts
                .into_iter()
                .filter(|doubt| doubts.insert((doubt.source, doubt.name, doubt.at.1))),
        );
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

    fn bound(
        &self,
        found: &mut Found,
        site: &BodySite,
        facts: &BodyFacts,
        source: Option<NodeId>,
        used: &Use,
        symbol: Symbol,
    ) {
        let Some(target) = self.node(symbol).filter(|_| used.role != Role::Var) else { return };
        let at = (site.place.file, used.site.start);
        let mut aside = |kind| found.asides.push(Aside { kind, source, target, at });
        if matches!(symbol, Symbol::Type(_)) && is_handle(self.snapshot.outline(at.0).text(), used)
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
        found.edges.extend((source != target).then_some(Edge {
            source,
            target,
            kind,
            runs,
            at: Some(at),
        }));
    }

    fn is_in_using(&self, site: &BodySite, used: &Use) -> bool {
        let mut children = self.snapshot.outline(site.place.file).node(site.place.node).children();
        children.any(|child| {
            child.kind() == sharpsight_syntax::Kind::UsingDirective
                && child.span().contains(used.site.start)
        })
    }

    fn kind_in_header(&self, site: &BodySite, used: &Use, named: TypeId) -> EdgeKind {
        let model = self.model;
        let is_named = |ty: Ty| model.definition(ty) == Some(named);
        let holds_it = |ty: Ty| is_named(ty) || model.type_args(ty).iter().copied().any(is_named);
        let is_service = matches!(
            model.type_def(named).kind,
            TypeKind::Class | TypeKind::Interface | TypeKind::Delegate
        );
        let takes_it = |id: MemberId| {
            is_service
                && model.signature(id).parameters.iter().any(|parameter| holds_it(parameter.ty))
        };
        match site.owner {
            Some(Symbol::Type(id))
                if used.usage == Usage::Base
                    && direct_supertypes(model, id).into_iter().any(is_named) =>
            {
                let is_interface = |id| model.type_def(id).kind == TypeKind::Interface;
                if is_interface(named) && !is_interface(id) {
                    EdgeKind::Implements
                } else {
                    EdgeKind::Inherits
                }
            }
            Some(Symbol::Type(id))
                if used.usage == Usage::Type
                    && model.primary_constructor(id).is_some_and(takes_it) =>
            {
                if injected_constructor(model, id).is_some() {
                    EdgeKind::Injects
                } else {
                    EdgeKind::References
                }
            }
            Some(Symbol::Member(id)) if used.usage == Usage::Type => match model.member(id).kind {
                MemberKind::Constructor
                    if injected_constructor(model, model.member(id).owner) == Some(id)
                        && takes_it(id) =>
                {
                    EdgeKind::Injects
                }
                MemberKind::Method
                    if used.site.start
                        < site.place.name_span(self.snapshot.outline(site.place.file)).start
                        && holds_it(model.signature(id).ty) =>
                {
                    EdgeKind::Returns
                }
                _ => EdgeKind::References,
            },
            _ => EdgeKind::References,
        }
    }

    fn failed(&self, found: &mut Found, source: Option<NodeId>, failure: &Unresolved, at: At) {
        let candidates = failure.candidates.iter().filter_map(|&id| self.node(Symbol::Member(id)));
        let before = found.asides.len();
        found.asides.extend(candidates.map(|target| Aside {
            kind: AsideKind::Candidate,
            source,
            target,
            at,
        }));
        // With an error of its own the lookup ran to its end, and what it missed lies in the
        // missing reference.
        let is_extension_only = failure.cause == Cause::MissingReference && failure.is_own_fault()
            || failure.could_only_be_extension() && failure.cause != Cause::NotFound;
        let is_open = failure.candidates.is_empty() || found.asides.len() > before;
        if let Some(source) =
            source.filter(|_| is_open && self.doubted.contains(&(failure.name, is_extension_only)))
        {
            found.doubts.push(Doubt { source, name: failure.name, is_extension_only, at });
        }
    }

    /// The edges between members that override or implement one another, and from handlers to their
    /// messages.
    fn hierarchy(&self, cx: &Context, id: TypeId) -> Found {
        let (model, mut found) = (self.model, Found::default());
        let declared = |member: MemberId| {
            let entity = Entity::new(self.snapshot, Symbol::Member(member));
            entity.places().first().map(|&place| (place.file, entity.name_offset(place)))
        };
        let mut relate = |member: MemberId, above: Symbol, kind| {
            let Some(source) =
                self.node(Symbol::Member(member)).filter(|&node| !self.graph.nodes[node].is_type)
            else {
                return;
            };
            match (self.node(above), declared(member)) {
                (Some(target), at) if target != source => {
                    found.edges.push(Edge { source, target, kind, runs: Runs::AnyOverride, at })
                }
                (None, Some(at)) => found.asides.push(Aside {
                    kind: AsideKind::Contract,
                    source: self.node(Symbol::Type(id)),
                    target: source,
                    at,
                }),
                _ => {}
            }
        };
        for member in model.members(id) {
            model
                .overridden(member)
                .into_iter()
                .for_each(|base| relate(member, Symbol::Member(base.id), EdgeKind::Overrides));
        }
        let ty = model.instance_type(id);
        for &interface in &model.supertypes(ty).interfaces {
            let members = model.definition(interface).into_iter().flat_map(|id| model.members(id));
            for wanted in members.filter(|&id| {
                model.member(id).flags.intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL)
            }) {
                let implementation = model.implementation(ty, &MemberRef::new(wanted, interface));
                implementation
                    .into_iter()
                    .for_each(|own| relate(own.id, Symbol::Member(wanted), EdgeKind::Implements));
            }
        }
        for (handler, message) in message_handlers(cx, id) {
            if model.is_source(message) {
                relate(handler, Symbol::Type(message), EdgeKind::Handles);
            }
        }
        found
    }
}

/// The primary constructor of a class, or else its widest. A record's parameters are data.
fn injected_constructor(model: &Model, id: TypeId) -> Option<MemberId> {
    let def = model.type_def(id);
    let widest = || {
        model
            .members_named(id, ".ctor".into())
            .into_iter()
            .rev()
            .max_by_key(|&id| model.signature(id).parameters.len())
    };
    (def.kind == TypeKind::Class && !def.flags.contains(TypeFlags::RECORD))
        .then(|| model.primary_constructor(id).or_else(widest))?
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
