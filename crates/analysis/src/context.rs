//! What a member's code depends on, nearest first: the members whose source explains it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{
    AnalysisError, Blindness, Cause, Entity, EntityKind, EntitySet, Location, Unresolved, code_of,
    inactive_in, owner_of, require_code,
};
use sharpsight_semantic::{
    Body, BodyKind, BodySite, Bound, BoundId, MemberId, MemberKind, RefKind, Role, Symbol,
    TypeKind, Usage, Use,
};
use sharpsight_syntax::{AccessorKind, Shape, Span};
use sharpsight_workspace::Control;

/// `get`, `set`, `add` and `remove`.
type Accessors = BTreeSet<&'static str>;

pub struct Dependency<'s> {
    pub member: Entity<'s>,
    /// One for what the member itself uses.
    pub depth: usize,
    pub used_by: Entity<'s>,
    /// `call`, `new`, `method-group`, `read`, `write` and `subscribe`.
    pub relations: BTreeSet<&'static str>,
    /// Those of a property, an indexer or an event that run.
    pub accessors: Accessors,
    /// Whether it is used only by functions that are passed to a call, which may never invoke them.
    pub may_run: bool,
}

#[derive(Default)]
pub struct Context<'s> {
    /// By depth, then in order of use.
    pub found: Vec<Dependency<'s>>,
    /// Within the depth, but past the count.
    pub omitted: Vec<Entity<'s>>,
    pub beyond_depth: usize,
    /// How many lambdas, local functions and method groups are stored or declared, but neither
    /// called nor passed.
    pub idle_functions: usize,
    /// The calls of delegates and function pointers.
    pub runtime_targets: Vec<Location<'s>>,
    /// The names of the compiled members that the member itself uses, by the full name of their
    /// type.
    pub compiled: BTreeMap<String, BTreeSet<String>>,
    pub blindness: Blindness<'s>,
}

pub fn member_context<'s>(
    entity: Entity<'s>,
    max_depth: usize,
    max_count: usize,
    control: &Control,
) -> Result<Context<'s>, AnalysisError> {
    require_code(entity, "dependencies")?;
    let mut walk = Walk {
        root: entity,
        max_depth,
        control,
        seen: Vec::new(),
        unresolved: Vec::new(),
        context: Context::default(),
    };
    walk.visit(entity, None, 1, false)?;
    let mut count = 0;
    while let Some(next) = walk.next(count < max_count) {
        let seen = &mut walk.seen[next];
        count += usize::from(seen.followed.is_none());
        let Dependency { member, depth, may_run, .. } = seen.dependency;
        let accessors = seen.dependency.accessors.clone();
        seen.followed = Some(seen.state());
        walk.visit(member, Some(&accessors), depth + 1, may_run)?;
    }
    let Walk { seen, mut unresolved, mut context, .. } = walk;
    for Seen { dependency, followed, .. } in seen {
        match followed {
            Some(_) => context.found.push(dependency),
            None if dependency.depth <= max_depth => context.omitted.push(dependency.member),
            None => context.beyond_depth += 1,
        }
    }
    context.found.sort_by_key(|dependency| dependency.depth);
    context.runtime_targets.sort();
    context.runtime_targets.dedup_by_key(|at| at.key());
    unresolved.sort_by_key(|site| site.location.key());
    unresolved.dedup_by_key(|site| (site.location.file, site.location.line));
    context.blindness = Blindness::new(entity.snapshot, unresolved, Vec::new(), |_| false);
    Ok(context)
}

struct Seen<'s> {
    dependency: Dependency<'s>,
    identity: EntitySet,
    /// Added to twice its depth, it gives the order in which members are taken when not all can be.
    handicap: usize,
    /// Its [`Seen::state`] when its code was last read.
    followed: Option<(usize, usize, bool)>,
}

impl Seen<'_> {
    fn state(&self) -> (usize, usize, bool) {
        (self.dependency.depth, self.dependency.accessors.len(), self.dependency.may_run)
    }
}

struct Walk<'s, 'c> {
    root: Entity<'s>,
    max_depth: usize,
    control: &'c Control,
    seen: Vec<Seen<'s>>,
    unresolved: Vec<Unresolved<'s>>,
    context: Context<'s>,
}

impl<'s> Walk<'s, '_> {
    /// A listed member of which more has been found to run; or else, if there is room, the best
    /// that is not listed.
    fn next(&self, has_room: bool) -> Option<usize> {
        let changed = self
            .seen
            .iter()
            .position(|seen| seen.followed.is_some_and(|state| state != seen.state()));
        let waiting = self.seen.iter().enumerate().filter(|(_, seen)| seen.followed.is_none());
        let near = waiting.filter(|(_, seen)| has_room && seen.dependency.depth <= self.max_depth);
        changed.or_else(|| {
            Some(near.min_by_key(|(_, seen)| 2 * seen.dependency.depth + seen.handicap)?.0)
        })
    }

    /// Notes what a member uses, in some of its accessors or in all.
    fn visit(
        &mut self,
        user: Entity<'s>,
        accessors: Option<&Accessors>,
        depth: usize,
        may_run: bool,
    ) -> Result<(), AnalysisError> {
        let (snapshot, model) = (user.snapshot, user.model());
        let (is_root, is_within_depth) = (accessors.is_none(), depth <= self.max_depth.max(1));
        let mut idle = FxHashSet::default();
        for (_, site) in code_of(user)
            .into_iter()
            .filter(|(_, site)| accessors.is_none_or(|it| runs(user, site, it)))
        {
            let (file, tree) = (site.place.file, snapshot.outline(site.place.file));
            let body = snapshot.semantics(self.control).body(site)?;
            self.control.check()?;
            let uses = body.uses(model);
            let functions = Functions::of(&body, &uses, model);
            idle.extend(functions.idle().map(|at| Location::new(snapshot, file, at).key()));
            let mut doubts: Vec<_> =
                body.syntax_errors.iter().map(|error| (Cause::SyntaxError, error.start)).collect();
            doubts.extend(inactive_in(user, site).map(|at| (Cause::InactiveCode, at)));
            for found in &uses {
                let (Some(relation), runs) = (relation_of(found), functions.runs_at(found.site))
                else {
                    continue;
                };
                match &found.target {
                    _ if runs == Runs::Never => {}
                    Ok(Symbol::Member(id))
                        if user.related(Symbol::Member(*id)).assembly().is_some() =>
                    {
                        if is_root
                            && !matches!(found.role, Role::Implicit | Role::Await | Role::Foreach)
                        {
                            let owner =
                                user.related(Symbol::Type(model.member(*id).owner)).full_name();
                            let name = model.member_name(*id, sharpsight_semantic::Qualify::Types);
                            self.context.compiled.entry(owner).or_default().insert(name);
                        }
                    }
                    Ok(Symbol::Member(id)) => {
                        let after = &tree.text()[tree.skip_trivia(found.site.end) as usize..];
                        let (relation, accessors) =
                            accessors_used(user, *id, found.usage, after, relation);
                        self.note(Dependency {
                            member: user.related(Symbol::Member(*id)),
                            depth,
                            used_by: user,
                            relations: BTreeSet::from([relation]),
                            accessors,
                            may_run: may_run || runs == Runs::Maybe,
                        });
                    }
                    Ok(_) => {}
                    Err(failure) => doubts.push((Cause::from(failure.cause), failure.site.start)),
                }
            }
            if is_within_depth {
                self.unresolved.extend(
                    doubts
                        .into_iter()
                        .map(|(cause, at)| Unresolved::new(snapshot, cause, file, at)),
                );
                let invoked = functions
                    .invocations
                    .iter()
                    .filter(|&&span| functions.runs_at(span) != Runs::Never);
                self.context
                    .runtime_targets
                    .extend(invoked.map(|span| Location::new(snapshot, file, span.start)));
            }
        }
        self.context.idle_functions += if is_root { idle.len() } else { 0 };
        Ok(())
    }

    fn note(&mut self, used: Dependency<'s>) {
        let (member, model) = (used.member, used.member.model());
        if let Some(seen) =
            self.seen.iter_mut().find(|seen| seen.identity.contains(model, member.symbol))
        {
            let known = &mut seen.dependency;
            if used.depth < known.depth {
                (known.depth, known.used_by) = (used.depth, used.used_by);
            }
            known.may_run &= used.may_run;
            known.relations.extend(used.relations);
            known.accessors.extend(used.accessors);
            return;
        }
        let has_code = code_of(member).iter().any(|(_, site)| site.kind != BodyKind::Header);
        let owner = owner_of(model, member.symbol);
        let is_of_delegate = owner.is_some_and(|id| model.type_def(id).kind == TypeKind::Delegate);
        let is_made_up_and_empty = member.is_synthesized()
            && matches!(member.kind(), EntityKind::Constructor | EntityKind::Method)
            && member.member().is_some_and(|id| model.signature(id).parameters.is_empty())
            && !has_code;
        let identity = EntitySet::of(member);
        if is_of_delegate || is_made_up_and_empty || identity.contains(model, self.root.symbol) {
            return;
        }
        let is_own = owner == owner_of(model, used.used_by.symbol);
        let handicap = match member.kind() {
            EntityKind::Method
            | EntityKind::Constructor
            | EntityKind::Operator
            | EntityKind::Indexer => usize::from(!has_code),
            EntityKind::Field if has_code || is_own => usize::from(!has_code),
            _ if has_code && !member.has_generated_storage() => 0,
            _ => 3,
        };
        self.seen.push(Seen { dependency: used, identity, handicap, followed: None });
    }
}

/// Whether a body runs when these accessors of its member are used.
fn runs(member: Entity, site: &BodySite, accessors: &Accessors) -> bool {
    let BodyKind::Code { accessor: Some(accessor) } = site.kind else { return true };
    let name = match member.snapshot.outline(site.place.file).node(accessor).shape() {
        Shape::Accessor { kind: AccessorKind::Get, .. } => "get",
        Shape::Accessor { kind: AccessorKind::Add, .. } => "add",
        Shape::Accessor { kind: AccessorKind::Remove, .. } => "remove",
        _ => "set",
    };
    accessors.contains(name)
}

fn relation_of(found: &Use) -> Option<&'static str> {
    Some(match found.usage {
        Usage::Call => "call",
        Usage::MethodGroup => "method-group",
        Usage::New => "new",
        Usage::Read => "read",
        Usage::Write | Usage::ReadWrite => "write",
        _ => return None,
    })
}

/// `after` is the text that follows the use.
fn accessors_used(
    user: Entity,
    id: MemberId,
    usage: Usage,
    after: &str,
    relation: &'static str,
) -> (&'static str, Accessors) {
    let model = user.model();
    let (relation, names): (_, &[_]) = match (model.member(id).kind, usage) {
        (MemberKind::Event, _) if after.starts_with("+=") => ("subscribe", &["add"]),
        (MemberKind::Event, _) if after.starts_with("-=") => ("subscribe", &["remove"]),
        (MemberKind::Property | MemberKind::Indexer, _) => match usage {
            // What is written is the storage that the getter gives.
            _ if model.signature(id).ref_kind != RefKind::None => (relation, &["get"]),
            Usage::Write => (relation, &["set"]),
            Usage::ReadWrite => (relation, &["get", "set"]),
            _ => (relation, &["get"]),
        },
        _ => (relation, &[]),
    };
    (relation, names.iter().copied().collect())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Runs {
    Never,
    Maybe,
    Surely,
}

/// The lambdas, method groups and local functions of a body, and whether each runs when the code
/// around it does.
struct Functions {
    /// Outermost first. A method group's span is its name's.
    spans: Vec<(Span, Runs)>,
    invocations: Vec<Span>,
}

impl Functions {
    fn of(body: &Body, uses: &[Use], model: &sharpsight_semantic::Model) -> Self {
        let mut functions = Self { spans: Vec::new(), invocations: Vec::new() };
        let mut locals = FxHashMap::default();
        let mut passed: FxHashSet<BoundId> = FxHashSet::default();
        for id in body.descendants() {
            let node = &body[id];
            let is_passed = if passed.contains(&id) { Runs::Maybe } else { Runs::Never };
            match body.shape(id) {
                Bound::Lambda { .. } => functions.spans.push((node.span, is_passed)),
                Bound::MethodReference { site, .. } => functions.spans.push((site, is_passed)),
                Bound::LocalFunction { function, .. } => {
                    if let Some(at) = model.member(function).local_at() {
                        locals.insert(at, functions.spans.len());
                    }
                    functions.spans.push((node.span, Runs::Never));
                }
                Bound::Call { call, .. } => {
                    let is_of_delegate = model.is_delegate(call.target.container);
                    if is_of_delegate && model.member(call.target.id).name == "Invoke" {
                        functions.invocations.push(call.site);
                    }
                    passed.extend(body.children(id));
                }
                Bound::IndirectCall { .. } => functions.invocations.push(node.span),
                Bound::Unresolved { operands, .. } => passed.extend(operands),
                Bound::Convert { operand: function, .. } | Bound::DelegateCreation { function }
                    if is_passed == Runs::Maybe =>
                {
                    passed.insert(function);
                }
                _ => {}
            }
        }
        let calls: Vec<_> = uses
            .iter()
            .filter(|found| matches!(found.usage, Usage::Call | Usage::MethodGroup))
            .filter_map(|found| match found.target {
                Ok(Symbol::Local { at, .. }) => Some((found.site, *locals.get(&at)?)),
                _ => None,
            })
            .collect();
        // A local function runs as surely as its surest call, which may lie in another one.
        while let Some(&(site, callee)) =
            calls.iter().find(|&&(site, to)| functions.runs_at(site) > functions.spans[to].1)
        {
            functions.spans[callee].1 = functions.runs_at(site);
        }
        functions
    }

    fn runs_at(&self, site: Span) -> Runs {
        self.spans
            .iter()
            .filter(|(span, _)| span.covers(site))
            .map(|&(_, runs)| runs)
            .min()
            .unwrap_or(Runs::Surely)
    }

    fn idle(&self) -> impl Iterator<Item = u32> {
        self.spans.iter().filter(|(_, runs)| *runs == Runs::Never).map(|(span, _)| span.start)
    }
}
