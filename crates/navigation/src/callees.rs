//! What a member calls, and what those call, through virtual dispatch and events.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use sharpsight_semantic::{BodyKind, BodySite, FileId, MemberKind, Role, Symbol, Ty, Usage, Use};
use sharpsight_syntax::{BinaryOp, Kind, LineColumn, Shape};
use sharpsight_workspace::{Control, Receiver};

use crate::entity::{Entity, EntityKind, EntitySet, name_of};
use crate::error::{AnalysisError, ErrorKind};
use crate::excerpt::{compiled_at, written_file};
use crate::hierarchy::{Family, is_type_in};
use crate::location::Location;
use crate::references::{Reference, ReferenceKind, find_references};
use crate::scope::Scope;
use crate::unresolved::{Blindness, Cause, Unresolved};
use crate::variables::find_around;

/// How a caller reaches a callee.
#[derive(Clone, Copy)]
pub enum Reach<'s> {
    Direct(ReferenceKind),
    /// It implements, overrides or subscribes to this member, which the caller uses.
    Via(Entity<'s>),
    /// It subscribes a lambda or a delegate to this event, at this place. Its own calls are not
    /// followed.
    HandlerIn(Entity<'s>, Location<'s>),
}

#[derive(Clone, Copy)]
pub struct Callee<'s> {
    pub member: Entity<'s>,
    pub caller: Entity<'s>,
    /// One for a direct callee.
    pub depth: usize,
    /// The caller's first use of it.
    pub site: Location<'s>,
    pub reach: Reach<'s>,
}

pub struct Callees<'s> {
    /// Each member with source once, at its least depth.
    pub found: Vec<Callee<'s>>,
    /// The names of the compiled members that are used, by the full name of their type.
    pub compiled: BTreeMap<String, BTreeSet<String>>,
    /// The same compiled members, each with the place of its first use.
    pub compiled_sites: Vec<(Entity<'s>, Location<'s>)>,
    pub blindness: Blindness<'s>,
}

/// A property or an event is a callee if using it can run code; a field never is.
pub fn find_callees<'s>(
    entity: Entity<'s>,
    max_depth: usize,
    control: &Control,
) -> Result<Callees<'s>, AnalysisError> {
    require_code(entity, "callees")?;
    let mut walk = Walk {
        control,
        listed: EntitySet::default(),
        dispatched: FxHashSet::default(),
        found: Vec::new(),
        compiled: BTreeMap::new(),
        compiled_sites: Vec::new(),
        unresolved: Vec::new(),
    };
    let itself = EntitySet::of(entity);
    let mut callers = vec![entity];
    for depth in 1..=max_depth {
        control.report(&format!("Finding callees at depth {depth}"));
        let level = walk.found.len();
        for caller in callers {
            walk.visit(caller, depth)?;
        }
        let followed = walk.found[level..]
            .iter()
            .filter(|callee| !matches!(callee.reach, Reach::HandlerIn(..)));
        callers = followed
            .map(|callee| callee.member)
            .filter(|next| !itself.contains(next.model(), next.symbol))
            .collect();
    }
    // A project that did not load can hide only an override or a subscriber.
    let gaps = if walk.dispatched.is_empty() {
        Vec::new()
    } else {
        Scope::everything(entity.snapshot).gaps()
    };
    // An unresolved site is shown with its whole line.
    walk.unresolved.sort_by_key(|site| site.location.key());
    walk.unresolved.dedup_by_key(|site| (site.location.file, site.location.line));
    let blindness = Blindness::new(entity.snapshot, walk.unresolved, gaps, |_| false);
    let Walk { found, compiled, compiled_sites, .. } = walk;
    Ok(Callees { found, compiled, compiled_sites, blindness })
}

/// Refuses what has no code to read. `wanted` names what was asked for.
pub fn require_code(entity: Entity, wanted: &str) -> Result<(), AnalysisError> {
    let why = match entity.assembly() {
        Some(assembly) => format!("is compiled in {assembly}, so its calls cannot be read"),
        None if entity.member().is_none() && code_of(entity).is_empty() => {
            format!("is a {}; only a member or top-level statements have {wanted}", entity.kind())
        }
        None => return Ok(()),
    };
    Err(AnalysisError::new(ErrorKind::WrongKind, format!("{} {why}", entity.full_name())))
}

/// The bodies that run as part of an entity in any compilation, each with its position in its file.
/// A constructor has the initializers of its type, and a primary one the base arguments.
pub fn code_of<'s>(entity: Entity<'s>) -> Vec<(usize, &'s BodySite)> {
    let (snapshot, model) = (entity.snapshot, entity.model());
    if let Some((file, lambda)) = entity.lambda {
        let sites = snapshot.bodies(file).iter().enumerate();
        let around = sites.filter(|(_, site)| site.span.covers(lambda));
        return Vec::from_iter(around.min_by_key(|(_, site)| site.span.len()));
    }
    let mut code = Vec::new();
    for symbol in entity.variants() {
        let variant = entity.related(symbol);
        let constructor = variant
            .member()
            .map(|id| model.member(id))
            .filter(|it| it.kind == MemberKind::Constructor);
        let runs = |site: &BodySite| match (site.kind, site.owner) {
            (BodyKind::Code { .. } | BodyKind::Initializer | BodyKind::TopLevel, Some(owner))
                if entity.related(owner).symbol == variant.symbol =>
            {
                true
            }
            (BodyKind::Initializer, Some(Symbol::Member(id))) => constructor.is_some_and(|it| {
                it.owner == model.member(id).owner && it.is_static() == model.member(id).is_static()
            }),
            (BodyKind::Header, Some(Symbol::Type(_))) => {
                let is_here = |at: &sharpsight_semantic::Place| {
                    (at.file, at.node) == (site.place.file, site.place.node)
                };
                constructor.is_some() && variant.places().iter().any(is_here)
            }
            _ => false,
        };
        let parts = model.owner_of(variant.symbol).into_iter().flat_map(|owner| model.parts(owner));
        // Top-level statements are no part of the class that they belong to.
        let program = variant
            .compilation()
            .filter(|_| variant.is_type() && name_of(model, symbol) == "Program");
        let files = parts
            .map(|part| part.file)
            .chain(program.into_iter().flat_map(|id| snapshot.files_of(id)));
        let mut seen = FxHashSet::default();
        for file in files.filter(|&file| seen.insert(file)) {
            code.extend(snapshot.bodies(file).iter().enumerate().filter(|(_, site)| runs(site)));
        }
    }
    code
}

struct Walk<'s, 'c> {
    control: &'c Control,
    listed: EntitySet,
    /// The virtual members and events that have been followed, each with the type that it was used
    /// on.
    dispatched: FxHashSet<(Symbol, Option<Ty>)>,
    found: Vec<Callee<'s>>,
    compiled: BTreeMap<String, BTreeSet<String>>,
    compiled_sites: Vec<(Entity<'s>, Location<'s>)>,
    unresolved: Vec<Unresolved<'s>>,
}

impl<'s> Walk<'s, '_> {
    fn list(&mut self, callee: Callee<'s>) {
        if self.listed.insert(callee.member) {
            self.found.push(callee);
        }
    }

    fn visit(&mut self, caller: Entity<'s>, depth: usize) -> Result<(), AnalysisError> {
        let (snapshot, first) = (caller.snapshot, self.found.len());
        let mut calls = Vec::new();
        for (index, body) in code_of(caller) {
            let file = body.place.file;
            let facts = snapshot.facts(file, index, self.control)?;
            let share = caller.share_of(body, self.control)?;
            let is_in_attribute = |found: &Use| {
                snapshot
                    .outline(file)
                    .node_at(found.at)
                    .ancestors()
                    .any(|node| node.kind() == Kind::Attribute)
            };
            for found in facts
                .uses
                .iter()
                .filter(|found| share.contains(found.at))
                .filter(|found| body.kind != BodyKind::Header || !is_in_attribute(found))
            {
                if let Some(callee) = self.callee_of(caller, depth, file, found) {
                    let receiver =
                        facts.receiver(found.site, name_of(caller.model(), callee.member.symbol));
                    calls.push((callee, receiver));
                }
            }
            let broken = facts.syntax_errors.iter().map(|error| (Cause::SyntaxError, error.start));
            let unread =
                broken.chain(inactive_in(caller, body).map(|at| (Cause::InactiveCode, at)));
            let unread = unread.filter(|&(_, at)| share.contains(at));
            self.unresolved
                .extend(unread.map(|(cause, at)| Unresolved::new(snapshot, cause, file, at)));
        }
        // What is certainly called is not listed as what may run.
        for &(callee, _) in &calls {
            if can_run_code(callee.member) {
                self.list(callee);
            }
        }
        for (callee, receiver) in calls {
            if callee.member.kind() == EntityKind::Event
                && matches!(callee.reach, Reach::Direct(ReferenceKind::Read))
            {
                self.list_subscribers(callee)?;
            } else {
                self.list_overrides(callee, receiver)?;
            }
        }
        if let Some(site) = caller.location().filter(|_| depth == 1 && caller.is_abstract()) {
            self.list_overrides(
                Callee { member: caller, caller, depth, site, reach: Reach::Via(caller) },
                None,
            )?;
        }
        self.found[first..].sort_by_key(|callee| callee.site.key());
        Ok(())
    }

    /// The member with source that a use names. A compiled one or a failure is recorded instead.
    fn callee_of(
        &mut self,
        caller: Entity<'s>,
        depth: usize,
        file: FileId,
        found: &Use,
    ) -> Option<Callee<'s>> {
        let kind = match found.usage {
            Usage::Call => ReferenceKind::Call,
            Usage::MethodGroup => ReferenceKind::MethodGroup,
            Usage::New => ReferenceKind::New,
            Usage::Read => ReferenceKind::Read,
            Usage::Write | Usage::ReadWrite => ReferenceKind::Write,
            _ => return None,
        };
        let (snapshot, model) = (caller.snapshot, caller.model());
        let id = match &found.target {
            Ok(Symbol::Member(id)) if model.member(*id).kind != MemberKind::Field => *id,
            Ok(_) => return None,
            Err(failure) => {
                let cause = Cause::of(snapshot, file, failure);
                self.unresolved.push(Unresolved::new(snapshot, cause, file, failure.site.start));
                return None;
            }
        };
        let member = caller.related(Symbol::Member(id));
        if member.assembly().is_none() && !member.stems_from_nothing() {
            let site = Location::new(snapshot, file, found.site.start);
            return Some(Callee { member, caller, depth, site, reach: Reach::Direct(kind) });
        }
        if !matches!(found.role, Role::Implicit | Role::Await | Role::Foreach) {
            let owner = caller.related(Symbol::Type(model.member(id).owner)).full_name();
            let name = model.member_name(id, sharpsight_semantic::Qualify::Types);
            self.compiled.entry(owner).or_default().insert(name);
            if self.compiled_sites.iter().all(|(known, _)| known.symbol != member.symbol) {
                self.compiled_sites.push((member, Location::new(snapshot, file, found.site.start)));
            }
        }
        None
    }

    fn list_overrides(
        &mut self,
        call: Callee<'s>,
        receiver: Option<Receiver>,
    ) -> Result<(), AnalysisError> {
        let (used, model) = (call.member, call.member.model());
        let ty = match receiver {
            Some(Receiver::Base) => return Ok(()),
            Some(Receiver::Typed { ty, .. }) => Some(ty),
            None => None,
        };
        if !used.can_be_extended() || !self.dispatched.insert((used.symbol, ty)) {
            return Ok(());
        }
        self.control.check()?;
        let family = Family::of(used);
        // The types whose members an instance of the receiver's type can have.
        let possible = ty.and_then(|ty| model.definition(ty)).map(|id| {
            let receiver = EntitySet::of(used.related(Symbol::Type(id)));
            let lineage = |&holder| model.self_and_supertypes(model.instance_type(holder));
            let holders = family
                .holders
                .iter()
                .filter(|it| lineage(*it).any(|ty| is_type_in(model, &receiver, ty)));
            let types = holders.flat_map(lineage).filter_map(|ty| model.definition(ty));
            types.map(|id| used.related(Symbol::Type(id))).collect::<EntitySet>()
        });
        for &(member, _) in &family.below {
            let owner = model.owner_of(member.symbol).map(Symbol::Type);
            let is_possible = possible
                .as_ref()
                .zip(owner)
                .is_none_or(|(types, owner)| types.contains(model, owner));
            if is_possible
                && member.assembly().is_none()
                && !member.is_abstract()
                && can_run_code(member)
            {
                self.list(Callee { member, reach: Reach::Via(used), ..call });
            }
        }
        Ok(())
    }

    fn list_subscribers(&mut self, raise: Callee<'s>) -> Result<(), AnalysisError> {
        let event = raise.member;
        if !self.dispatched.insert((event.symbol, None)) {
            return Ok(());
        }
        let references = find_references(event, false, self.control)?;
        self.unresolved.extend(references.blindness.sites);
        for reference in references.found.iter().filter(|found| found.kind == ReferenceKind::Write)
        {
            match self.handler_at(event, reference)? {
                Some(Handler::Method(member)) => {
                    self.list(Callee { member, reach: Reach::Via(event), ..raise })
                }
                Some(Handler::Other) => {
                    let reach = Reach::HandlerIn(event, reference.location);
                    self.found.extend(reference.enclosing.map(|member| Callee {
                        member,
                        reach,
                        ..raise
                    }));
                }
                None => {}
            }
        }
        Ok(())
    }

    /// What a write of an event subscribes, if anything.
    fn handler_at(
        &self,
        event: Entity<'s>,
        write: &Reference<'s>,
    ) -> Result<Option<Handler<'s>>, AnalysisError> {
        let (snapshot, at) = (event.snapshot, write.location);
        let subscription = written_file(snapshot, at.file).and_then(|source| {
            let offset = source.lines().offset(LineColumn { line: at.line, column: at.column })?;
            let (file, offset) = compiled_at(snapshot, source, offset)?;
            let value = find_around(snapshot.outline(file), offset, |node| match node.shape() {
                Shape::Assignment { left, op: None | Some(BinaryOp::Add), right, .. }
                    if left.span().contains(offset) =>
                {
                    let is_method_group =
                        right.descendants().all(|part| part.kind() != Kind::Lambda);
                    (right.text() != "null").then_some((right.span(), is_method_group))
                }
                _ => None,
            });
            Some((file, value?))
        });
        let Some((file, (value, is_method_group))) = subscription else { return Ok(None) };
        let bodies = snapshot.bodies(file).iter().enumerate();
        for (index, _) in bodies.filter(|(_, body)| is_method_group && body.span.covers(value)) {
            let uses = snapshot.facts(file, index, self.control)?.uses.iter();
            let groups =
                uses.filter(|found| found.usage == Usage::MethodGroup && value.covers(found.site));
            let methods: Vec<_> = groups
                .filter_map(|found| Some(event.related(*found.target.as_ref().ok()?)))
                .collect();
            if let [method] = methods[..]
                && method.compilation().is_some()
            {
                return Ok(Some(Handler::Method(method)));
            }
        }
        Ok(Some(Handler::Other))
    }
}

enum Handler<'s> {
    Method(Entity<'s>),
    Other,
}

/// False of an auto-property or a field-like event that nothing can override.
fn can_run_code(member: Entity) -> bool {
    !matches!(member.kind(), EntityKind::Property | EntityKind::Event)
        || member.can_be_extended()
        || code_of(member).iter().any(|(_, body)| matches!(body.kind, BodyKind::Code { .. }))
}

/// Where each stretch of a body starts that `#if` excludes from every compilation.
pub fn inactive_in<'s>(caller: Entity<'s>, body: &'s BodySite) -> impl Iterator<Item = u32> + 's {
    let (snapshot, file) = (caller.snapshot, body.place.file);
    let tree = snapshot.outline(file);
    let starts = tree.inactive_spans().iter().filter(|&&span| body.span.covers(span)).filter_map(
        move |span| {
            Some(span.start + tree.text()[span.range()].find(|c: char| !c.is_whitespace())? as u32)
        },
    );
    starts.filter(move |&at| {
        let is_inactive = |&id: &FileId| {
            snapshot.outline(id).inactive_spans().iter().any(|span| span.contains(at))
        };
        snapshot.source(file).ids.iter().all(is_inactive)
    })
}
