//! What a member's code depends on, nearest first: the members whose source explains it.
//!
//! The walk reads the member's code and notes each member that it uses. It then takes the most
//! telling of those into the answer, reads that one's code, and so on while there is room. A listed
//! member is read again if more of it turns out to run, such as a property's setter.

mod functions;
mod relations;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use sharpsight_navigation::{
    AnalysisError, Blindness, Cause, Entity, EntityKind, EntitySet, Location, Unresolved, code_of,
    inactive_in, require_code,
};
use sharpsight_semantic::{BodyKind, BodySite, MemberId, Qualify, Role, Symbol, TypeKind, Use};
use sharpsight_workspace::Control;

use self::functions::{Functions, Runs};
pub use self::relations::{Accessor, Relation};

/// A member of the source that some code uses.
pub struct Dependency<'s> {
    pub member: Entity<'s>,
    /// How many uses lead to it. What the member that was asked about uses itself has depth one.
    pub depth: usize,
    pub used_by: Entity<'s>,
    pub relations: BTreeSet<Relation>,
    /// The accessors that run, if it is a property, an indexer or an event.
    pub accessors: BTreeSet<Accessor>,
    /// Whether it is used only by functions that are passed to a call, which may never invoke them.
    pub may_run: bool,
}

#[derive(Default)]
pub struct Context<'s> {
    /// The dependencies by depth, and then in order of use.
    pub found: Vec<Dependency<'s>>,
    /// The members that are within the depth, but for which there was no room.
    pub omitted: Vec<Entity<'s>>,
    /// How many members were seen that lie past the depth.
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

/// Finds up to `max_count` dependencies of a member, up to `max_depth` uses away.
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
        idle: FxHashSet::default(),
        context: Context::default(),
    };
    walk.read(&Reading { user: entity, accessors: None, depth: 1, may_run: false })?;

    let mut listed = 0;
    loop {
        let next = match walk.grown() {
            Some(grown) => grown,
            None if listed == max_count => break,
            None => {
                let Some(best) = walk.best_unlisted() else { break };
                listed += 1;
                best
            }
        };
        let seen = &mut walk.seen[next];
        seen.read_as = Some(seen.extent());
        let Dependency { member, depth, may_run, ref accessors, .. } = seen.dependency;
        let accessors = Some(accessors.clone());
        walk.read(&Reading { user: member, accessors, depth: depth + 1, may_run })?;
    }
    Ok(walk.finish())
}

/// A member that some code which was read uses.
struct Seen<'s> {
    dependency: Dependency<'s>,
    identity: EntitySet,
    /// How little it explains; see [`handicap`].
    handicap: usize,
    /// Its extent when its code was last read. Only the members that are listed have been read.
    read_as: Option<Extent>,
}

/// What decides how much of a member's code counts, and how.
#[derive(Clone, Copy, PartialEq)]
struct Extent {
    depth: usize,
    accessors: usize,
    may_run: bool,
}

impl Seen<'_> {
    fn extent(&self) -> Extent {
        let Dependency { depth, may_run, ref accessors, .. } = self.dependency;
        Extent { depth, accessors: accessors.len(), may_run }
    }
}

/// The code of one member, and what follows for the members that it uses.
struct Reading<'s> {
    user: Entity<'s>,
    /// The accessors that run. The member that was asked about has no such list, and is read whole.
    accessors: Option<BTreeSet<Accessor>>,
    depth: usize,
    may_run: bool,
}

impl Reading<'_> {
    fn is_root(&self) -> bool {
        self.accessors.is_none()
    }

    fn includes(&self, site: &BodySite) -> bool {
        let tree = self.user.snapshot.outline(site.place.file);
        match (&self.accessors, Accessor::of_site(tree, site)) {
            (Some(running), Some(accessor)) => running.contains(&accessor),
            _ => true,
        }
    }
}

struct Walk<'s, 'c> {
    root: Entity<'s>,
    max_depth: usize,
    control: &'c Control,
    seen: Vec<Seen<'s>>,
    unresolved: Vec<Unresolved<'s>>,
    /// The keys of the places of the root's idle functions, which several frameworks may share.
    idle: FxHashSet<(&'s str, u32, u32)>,
    context: Context<'s>,
}

impl<'s> Walk<'s, '_> {
    /// A listed member of which more has been found to run since it was read.
    fn grown(&self) -> Option<usize> {
        self.seen.iter().position(|seen| seen.read_as.is_some_and(|then| then != seen.extent()))
    }

    /// The member that is most worth listing next. One level of depth weighs two of handicap.
    fn best_unlisted(&self) -> Option<usize> {
        let (position, _) = self
            .seen
            .iter()
            .enumerate()
            .filter(|(_, seen)| seen.read_as.is_none() && seen.dependency.depth <= self.max_depth)
            .min_by_key(|(_, seen)| 2 * seen.dependency.depth + seen.handicap)?;
        Some(position)
    }

    fn read(&mut self, reading: &Reading<'s>) -> Result<(), AnalysisError> {
        for (_, site) in code_of(reading.user) {
            if reading.includes(site) {
                self.read_site(reading, site)?;
            }
        }
        Ok(())
    }

    fn read_site(&mut self, reading: &Reading<'s>, site: &BodySite) -> Result<(), AnalysisError> {
        let (snapshot, file) = (reading.user.snapshot, site.place.file);
        let body = snapshot.semantics(self.control).body(site)?;
        self.control.check()?;
        let uses = body.uses(snapshot.model());
        let functions = Functions::of(&body, &uses, snapshot.model());
        let location = |at| Location::new(snapshot, file, at);
        let share = reading.user.share_of(site, self.control)?;
        let is_lambda = reading.user.lambda.is_some();
        if reading.is_root() && !is_lambda {
            self.idle.extend(functions.idle().map(|at| location(at).key()));
        }

        let mut doubts: Vec<(Cause, u32)> = Vec::new();
        doubts.extend(body.syntax_errors.iter().map(|error| (Cause::SyntaxError, error.start)));
        doubts.extend(inactive_in(reading.user, site).map(|at| (Cause::InactiveCode, at)));
        for found in &uses {
            let Some(relation) = Relation::of(found.usage) else { continue };
            let runs = if is_lambda { Runs::Surely } else { functions.runs_at(found.site) };
            if runs == Runs::Never || !share.contains(found.at) {
                continue;
            }
            match found.target {
                Ok(Symbol::Member(id)) => self.note_use(reading, site, found, id, relation, runs),
                Ok(_) => {}
                Err(ref failure) => doubts.push((Cause::from(failure.cause), failure.site.start)),
            }
        }
        // What is unclear in a member at the last depth could only have led past it.
        if reading.depth <= self.max_depth.max(1) {
            for (cause, at) in doubts.into_iter().filter(|&(_, at)| share.contains(at)) {
                self.unresolved.push(Unresolved::new(snapshot, cause, file, at));
            }
            let invocations = functions.invocations().filter(|&at| share.contains(at));
            self.context.runtime_targets.extend(invocations.map(location));
        }
        Ok(())
    }

    /// Notes that `found`, in a site of the member that is being read, uses the member `id`.
    fn note_use(
        &mut self,
        reading: &Reading<'s>,
        site: &BodySite,
        found: &Use,
        id: MemberId,
        relation: Relation,
        runs: Runs,
    ) {
        let (user, model) = (reading.user, reading.user.model());
        let member = user.related(Symbol::Member(id));
        if member.assembly().is_some() || member.stems_from_nothing() {
            let is_spelled = !matches!(found.role, Role::Implicit | Role::Await | Role::Foreach);
            if reading.is_root() && is_spelled {
                let owner = user.related(Symbol::Type(model.member(id).owner)).full_name();
                let name = model.member_name(id, Qualify::Types);
                self.context.compiled.entry(owner).or_default().insert(name);
            }
            return;
        }
        let accessors = Accessor::run_by(model, user.snapshot.outline(site.place.file), id, found);
        let subscribes = member.kind() == EntityKind::Event && !accessors.is_empty();
        self.note(Dependency {
            member,
            depth: reading.depth,
            used_by: user,
            relations: [if subscribes { Relation::Subscribe } else { relation }].into(),
            accessors,
            may_run: reading.may_run || runs == Runs::Maybe,
        });
    }

    /// Adds a dependency, or merges it into what is known of its member.
    fn note(&mut self, used: Dependency<'s>) {
        let (member, model) = (used.member, used.member.model());
        if let Some(seen) =
            self.seen.iter_mut().find(|seen| seen.identity.contains(model, member.symbol))
        {
            let known = &mut seen.dependency;
            if used.depth < known.depth {
                known.depth = used.depth;
                known.used_by = used.used_by;
            }
            known.may_run &= used.may_run;
            known.relations.extend(used.relations);
            known.accessors.extend(used.accessors);
            return;
        }
        let has_code = code_of(member).iter().any(|(_, site)| site.kind != BodyKind::Header);
        let is_of_delegate = model
            .owner_of(member.symbol)
            .is_some_and(|id| model.type_def(id).kind == TypeKind::Delegate);
        // A default constructor has nothing to show, unless it runs initializers.
        let is_made_up_and_empty = member.is_synthesized()
            && matches!(member.kind(), EntityKind::Constructor | EntityKind::Method)
            && member.member().is_some_and(|id| model.signature(id).parameters.is_empty())
            && !has_code;
        let identity = EntitySet::of(member);
        if is_of_delegate || is_made_up_and_empty || identity.contains(model, self.root.symbol) {
            return;
        }
        let handicap = handicap(&used, has_code);
        self.seen.push(Seen { dependency: used, identity, handicap, read_as: None });
    }

    fn finish(self) -> Context<'s> {
        let Self { root, max_depth, seen, mut unresolved, idle, mut context, .. } = self;
        for Seen { dependency, read_as, .. } in seen {
            match read_as {
                Some(_) => context.found.push(dependency),
                None if dependency.depth <= max_depth => context.omitted.push(dependency.member),
                None => context.beyond_depth += 1,
            }
        }
        context.found.sort_by_key(|dependency| dependency.depth);
        context.idle_functions = idle.len();
        context.runtime_targets.sort();
        context.runtime_targets.dedup_by_key(|at| at.key());
        unresolved.sort_by_key(|site| site.location.key());
        unresolved.dedup_by_key(|site| (site.location.file, site.location.line));
        context.blindness = Blindness::new(root.snapshot, unresolved, Vec::new(), |_| false);
        context
    }
}

/// How little a member's source explains. Code explains most, then a bare signature or a field of
/// the user's own type, and the plain data of other types least.
fn handicap(used: &Dependency, has_code: bool) -> usize {
    const CODE: usize = 0;
    const DECLARATION: usize = 1;
    const PLAIN_DATA: usize = 3;
    let (member, model) = (used.member, used.member.model());
    let is_own = model.owner_of(member.symbol) == model.owner_of(used.used_by.symbol);
    match member.kind() {
        EntityKind::Method
        | EntityKind::Constructor
        | EntityKind::Operator
        | EntityKind::Indexer => {
            if has_code {
                CODE
            } else {
                DECLARATION
            }
        }
        _ if has_code && !member.has_generated_storage() => CODE,
        EntityKind::Field if is_own => DECLARATION,
        _ => PLAIN_DATA,
    }
}
