//! The costs that a developer can mend, each noted where it is made.
//!
//! A *lead* is work that a loop does for each element, and that could be done once: a request, a
//! search, a copy. It belongs to the function that has the loop. If the work lies in a callee, that
//! only has a *habit*, which its callers inherit until one of them has a loop.

use sharpsight_semantic::{Bound, BoundId};
use sharpsight_syntax::{BinaryOp, Span};

use super::Assumption;
use super::calls::MemberUse;
use super::keys::{self, spelled};
use super::library::has;
use super::scales::Scale;
use super::summaries::Summary;
use super::values::Operand;
use super::walker::Walker;
use crate::growth::SizeKind;

/// Members that look for an element by comparing.
const SEARCHING: &str = "Contains ContainsValue IndexOf LastIndexOf Remove";
/// Those that look for one by a predicate.
const MATCHING: &str = "Any All Count Exists Find FindAll FindIndex FindLast First FirstOrDefault \
                        Last LastOrDefault RemoveAll Single SingleOrDefault Where";
/// Those that go through a whole collection for another reason.
const REPEATING: &str = "Sort Order OrderBy OrderByDescending ToList ToArray ToHashSet \
                         ToDictionary Distinct GroupBy ElementAt Max Min Sum";
/// A habit that lies more calls away says little about its caller.
const MAX_DISTANCE: usize = 5;
const MAX_SEARCHES: usize = 4;

#[derive(Clone, Copy, Debug)]
pub enum LeadKind {
    Request,
    Search,
    Enumeration,
    GrownCopy,
    GrownString,
    Shift,
    Repetition,
}

impl LeadKind {
    /// Its name in JSON, what the code does to its subject, and the mend.
    pub fn describe(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Request => ("request", "runs", "make one request for all the elements"),
            Self::Search => ("search", "searches", "look it up in a HashSet or a Dictionary"),
            Self::Enumeration => {
                ("enumeration", "enumerates the query", "store it in a list or a set first")
            }
            Self::GrownCopy => ("grownCopy", "copies all of", "add to a List"),
            Self::GrownString => ("grownString", "copies all of", "use a StringBuilder"),
            Self::Shift => ("shift", "shifts all of", "work at its end, or use a Queue"),
            Self::Repetition => ("repetition", "goes through all of", "do that once, outside"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Lead {
    pub kind: LeadKind,
    pub span: Span,
    /// "`List.Contains` searches `blocked` for each of `orders`"
    pub finding: String,
    /// How many calls and conditions lie between the loop and the work. The fewer, the surer it is.
    pub distance: usize,
    /// That of the loop's data or of what it works on, whichever is smaller.
    scale: Scale,
}

impl Lead {
    /// The lower it is, the more the lead matters. The likely size of the data counts most.
    pub fn rank(&self) -> usize {
        let of_kind = match self.kind {
            LeadKind::Request => 0,
            LeadKind::Enumeration | LeadKind::GrownCopy | LeadKind::Search => 2,
            LeadKind::GrownString | LeadKind::Shift => 4,
            LeadKind::Repetition => 5,
        };
        4 * self.scale as usize + of_kind + self.distance
    }
}

/// What a function does on each call that would be a lead in a loop.
#[derive(Clone, Default)]
pub struct Habits {
    /// The nearest request, with its distance.
    request: Option<(usize, String)>,
    requests_in_loop: bool,
    /// The keys of the inputs that it searches, each with its distance.
    searches: Vec<(usize, String)>,
}

/// The branches around the current place.
#[derive(Clone, Copy, Default)]
pub struct Branches {
    pub depth: usize,
    /// How many loops are around the innermost branch that leaves its loop, and so runs once.
    leaving_at: usize,
}

impl Walker<'_> {
    /// Does some work that runs only under a condition. `statement` is all that the branch holds.
    pub fn in_branch<T>(
        &mut self,
        statement: Option<BoundId>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.branches;
        self.branches.depth += 1;
        if statement.is_some_and(|it| self.code.leaves(it)) {
            self.branches.leaving_at = self.loops.len();
        }
        let result = work(self);
        self.branches = outer;
        result
    }

    /// Notes a lead, if a loop over data from some level on repeats the current place.
    fn note_lead(&mut self, level: usize, mut lead: Lead) -> bool {
        let around = self.loops.iter().skip(level.max(self.branches.leaving_at));
        let over_data =
            around.filter(|it| it.trips.vars().iter().any(|var| var.kind != SizeKind::Text));
        let scaled = over_data.filter_map(|it| Some((self.scale(it.data?), it.data?, it.branches)));
        let Some((scale, data, branches)) = scaled.rev().min_by_key(|it| it.0) else {
            return false;
        };
        if scale == Scale::Harmless {
            return false;
        }
        lead.finding += &format!(" for each of `{}`", self.short_label(data));
        lead.distance += self.branches.depth.saturating_sub(branches);
        lead.scale = lead.scale.max(scale);
        let is_part_of_query = self.unit.expression_trees.iter().any(|it| it.covers(lead.span));
        if !self.is_quiet && !is_part_of_query && lead.scale != Scale::Harmless {
            self.estimate.leads.push(lead);
        }
        true
    }

    /// A lead at a node that still lacks its loop. `operation` is empty for an assignment.
    fn lead(&self, kind: LeadKind, node: BoundId, operation: &str, subject: &str) -> Lead {
        let (_, verb, _) = kind.describe();
        let finding = match (operation, subject) {
            ("", _) => format!("an assignment {verb} `{subject}`"),
            (_, "") => format!("`{operation}` {verb}"),
            _ => format!("`{operation}` {verb} `{subject}`"),
        };
        Lead { kind, span: self.code.body[node].span, finding, distance: 0, scale: Scale::Bulk }
    }

    /// Notes a lead about the place that `subject` names, if the loop leaves that the same.
    pub fn note_lead_on(
        &mut self,
        subject: BoundId,
        kind: LeadKind,
        node: BoundId,
        operation: &str,
    ) {
        let Some(key) = self.code.key(subject).filter(|key| !keys::is_one_of_many(key)) else {
            return;
        };
        let is_grown = matches!(kind, LeadKind::GrownString | LeadKind::GrownCopy);
        let scale = if is_grown { Scale::Bulk } else { self.scale(subject) };
        let lead = Lead { scale, ..self.lead(kind, node, operation, &spelled(&key)) };
        self.note_lead(self.depth_of(&key), lead);
    }

    /// Notes the request, if any, whose name starts at an offset.
    pub fn note_request_at(&mut self, node: BoundId, offset: u32) {
        if let Some(request) = self.unit.requests.iter().find(|request| request.at == offset) {
            self.note_request(
                node,
                self.lead(LeadKind::Request, node, &request.name, ""),
                &request.name,
            );
        }
    }

    fn note_request(&mut self, node: BoundId, lead: Lead, name: &str) {
        if self.unit.expression_trees.iter().any(|tree| tree.covers(lead.span)) {
            return;
        }
        self.scales.fetched.insert(node);
        // What follows a `return` is skipped at times, as after a hit in a cache.
        let distance =
            lead.distance + self.distance_from_start() + usize::from(self.result.is_some());
        self.habits.requests_in_loop |= self.note_lead(0, lead);
        let request = (distance, name.to_owned());
        if distance <= MAX_DISTANCE && self.habits.request.as_ref().is_none_or(|it| request < *it) {
            self.habits.request = Some(request);
        }
    }

    fn distance_from_start(&self) -> usize {
        1 + self.branches.depth
    }

    fn note_search(&mut self, key: &str, lead: Lead) {
        let distance = lead.distance + self.distance_from_start();
        let is_lead = !keys::is_one_of_many(key) && self.note_lead(self.depth_of(key), lead);
        if !is_lead
            && !keys::is_local(key)
            && !self.is_in_loop()
            && distance <= MAX_DISTANCE
            && self.habits.searches.len() < MAX_SEARCHES
        {
            self.habits.searches.push((distance, key.to_owned()));
        }
    }

    pub fn inherit_habits(&mut self, used: &MemberUse, summary: &Summary) {
        let Habits { request, searches, .. } = &summary.habits;
        if let Some((distance, request)) = request {
            let lead = self.lead(LeadKind::Request, used.node, &self.name(used), request);
            self.note_request(used.node, Lead { distance: *distance, ..lead }, request);
            // What is fetched one by one is as large as some other collection, and no query's rows.
            if summary.habits.requests_in_loop {
                self.scales.fetched.remove(&used.node);
            }
        }
        for &(distance, ref path) in searches {
            let Some(key) = self.place_at(used, &summary.estimate.parameters, path) else {
                continue;
            };
            let size = self.values.get(&key).and_then(|it| it.size.as_ref());
            if size.is_none_or(|it| !it.is_constant()) {
                let passed = used.operands().find(|it| self.code.is_key(it.node, &key));
                let scale = passed.map_or(Scale::Few, |it| self.scale(it.node));
                let lead = self.lead(LeadKind::Search, used.node, &self.name(used), &spelled(&key));
                self.note_search(&key, Lead { distance, scale, ..lead });
            }
        }
    }

    /// Notes that a sequence is gone through, by the call or the loop at `node`.
    pub fn note_enumeration(&mut self, node: BoundId, sequence: &Operand) {
        let code = self.code;
        let is_input = sequence.value.path.as_ref().is_some_and(|path| !path.starts_with('~'));
        if is_input && code.type_name(code.bare(sequence.node)) == "IEnumerable" {
            self.assume(Assumption::PlainSequence);
        }
        if !sequence.value.deferred.is_constant()
            && let Some(key) = code.key(sequence.node)
            && !self.is_reassigned_in_loop(&key)
        {
            let operation = code.member_name(node).unwrap_or("foreach");
            self.note_lead_on(sequence.node, LeadKind::Enumeration, node, operation);
        }
    }

    /// Notes that a call of the library goes through a collection.
    pub fn note_pass_over(&mut self, used: &MemberUse, collection: &Operand) {
        let code = self.code;
        let (name, operation) = (code.model.member(used.member).name, self.name(used));
        // In `users.Select(…).Contains(id)`, it is `users` that is searched.
        let mut origin = code.bare(collection.node);
        while code.key(origin).is_none()
            && !code.calls_own_code(origin)
            && let Some(inner) = code.subject(origin)
        {
            origin = code.bare(inner);
        }
        let Some(key) = code.key(origin).filter(|_| code.is_sequence(origin)) else { return };
        if code.type_name(origin).contains("Span") || self.is_reassigned_in_loop(&key) {
            return;
        }
        let is_at_start =
            used.arguments.first().is_some_and(|it| code.integer(it.operand.node) == Some(0));
        if has(SEARCHING, &name) || has(MATCHING, &name) && self.compares_keys(used) {
            let lead = self.lead(LeadKind::Search, used.node, &operation, &spelled(&key));
            self.note_search(&key, Lead { scale: self.scale(origin), ..lead });
        } else if has("RemoveAt Insert", &name) && is_at_start {
            self.note_lead_on(origin, LeadKind::Shift, used.node, &operation);
        } else if has(REPEATING, &name) && origin == code.bare(collection.node) {
            self.note_lead_on(origin, LeadKind::Repetition, used.node, &operation);
        }
    }

    /// Whether the predicate of a call tests for equality, so that a table could answer it.
    fn compares_keys(&self, used: &MemberUse) -> bool {
        let code = self.code;
        let is_equality = |id| match code.shape(id) {
            Bound::Binary { left, op: BinaryOp::Equal | BinaryOp::NotEqual, right } => {
                [left, right].iter().all(|&side| code.body[code.bare(side)].constant.is_none())
            }
            Bound::Call { .. } => {
                code.member_name(id).is_some_and(|name| has("Equals op_Equality", name))
            }
            _ => false,
        };
        let mut functions = used.argument_operands().flat_map(|it| &it.value.functions);
        functions.any(|&function| code.subtree(function).any(is_equality))
    }

    /// Whether the innermost loop gives a place another value.
    fn is_reassigned_in_loop(&self, key: &str) -> bool {
        let Some(around) = self.loops.last() else { return false };
        let span = self.code.body[around.node].span;
        self.writes.iter().any(|write| {
            keys::is_within(key, &write.key)
                && write.value.is_some()
                && span.covers(self.code.body[write.node].span)
        })
    }
}
