//! Runs the rules over one body, and gives them what they work with.

use std::cell::OnceCell;
use std::sync::atomic::AtomicBool;

use sharpsight_syntax::{Node, Span, SyntaxError, Tree};

use super::problem::{Fault, Problem, Severity};
use super::rules::{self, Rule};
use super::shaped::ShapedBody;
use super::storage::{Touch, Touches};
use super::unreported::unreported_spans;
use crate::bind::{Mistake, code_in, parse_code};
use crate::bound::Parents;
use crate::declared::lookup_name;
use crate::names::Names;
use crate::{
    BodyKind, BodySite, Bound, BoundId, Cause, Model, Name, NameUse, Symbol, Ty, Unresolved, Usage,
};

/// What a rule over a body works with.
pub(super) struct BodyCheck<'a> {
    pub model: &'a Model,
    pub body: &'a ShapedBody<'a>,
    /// The nodes of the body, parents first. Those inside `nameof` are left out: they never run.
    pub nodes: &'a [BoundId],
    /// Which body it is, and whose.
    pub site: &'a BodySite,
    /// Looks up types as the body does. Its `cx` knows members, accessibility and conversions.
    pub names: Names<'a>,
    /// That of the whole file.
    pub text: &'a str,
    /// The file's current outline, which has the syntax of the declaration at `site.place`.
    pub tree: &'a Tree,
    /// The syntax of the member's block, arrow or initializer. The code of other sites, such as
    /// top-level statements or a constructor's `: base(...)`, is in the outline.
    pub code: Option<Node<'a>>,
    /// Most bodies never need these, so they are found on demand.
    parents: OnceCell<Parents>,
    faults: Vec<Fault>,
    /// Each is a fault only if there is an error in the span that comes with it.
    consequences: Vec<(Span, Fault)>,
}

/// Something that the binder could not bind, because the code has a mistake.
pub(super) struct Failure<'a> {
    pub mistake: &'a Mistake,
    /// The name that was looked for, where it is written, and its candidates.
    pub unresolved: &'a Unresolved,
    /// The node that failed. For a name in a type, it is the node that mentions the type.
    pub node: BoundId,
    /// What the name could mean where it stands. This is `None` where only a value can stand.
    pub name_use: Option<NameUse>,
}

/// What checking one body finds.
#[derive(Default)]
pub struct Findings {
    pub faults: Box<[Fault]>,
    /// What it does with each [`Storage`](crate::Storage).
    pub touches: Box<[(Symbol, Touch)]>,
    /// The names in it that could not be bound, for whatever reason.
    pub unresolved: Box<[(Name, Span)]>,
    pub has_syntax_errors: bool,
}

impl Model {
    /// Checks one of a file's bodies. One with syntax errors has no other faults, since its structure
    /// is in doubt. If it only lacks a `;` or a `,`, its unbound names are reported too.
    pub fn check_body(
        &self,
        tree: &Tree,
        site: &BodySite,
        cancel: Option<&AtomicBool>,
    ) -> Findings {
        let is_doc = matches!(site.kind, BodyKind::Doc { .. });
        if is_doc && !self.input(site.place.file.compilation).checks_doc_comments {
            return Findings::default();
        }
        let within = self.type_around(site);
        let parsed = parse_code(tree, site);
        let code = code_in(tree, site, parsed.as_ref());
        let body = self.bind_to_check(tree, site, parsed.as_ref(), cancel);
        let body = ShapedBody::of(&body);
        let Contents { nodes, failures } = Contents::of(&body);
        let mut check = BodyCheck {
            model: self,
            body: &body,
            nodes: &nodes,
            site,
            names: self.names_at(site.place, within),
            text: tree.text(),
            tree,
            code,
            parents: OnceCell::new(),
            faults: Vec::new(),
            consequences: Vec::new(),
        };
        if !body.syntax_errors.is_empty() {
            let errors = parsed.as_ref().map_or(&[][..], Tree::errors);
            for error in errors {
                check.report(error.span, error.clone());
            }
            if !errors.is_empty() && errors.iter().all(SyntaxError::is_missing_separator) {
                // The compiler may never get as far as a lambda's body.
                let is_in_lambda = |failure: &&Failure<'_>| {
                    check.ancestors(failure.node).any(|it| body.shape(it).is_function())
                };
                let outside: Vec<_> = failures.iter().filter(|it| !is_in_lambda(it)).collect();
                for failure in outside {
                    rules::expressions::names::unbound_name(&mut check, failure);
                }
            }
            let faults = check.faults.into();
            return Findings { faults, has_syntax_errors: true, ..Findings::default() };
        }
        for rule in rules::all() {
            match rule {
                Rule::Doc(rule) if is_doc => rule(&mut check),
                Rule::Body(rule) if !is_doc => rule(&mut check),
                Rule::Failure(rule) if !is_doc => {
                    for failure in &failures {
                        rule(&mut check, failure);
                    }
                }
                _ => {}
            }
        }
        if !check.faults.is_empty() {
            let unreported = unreported_spans(self, &body, &nodes);
            check.faults.retain(|fault| !unreported.iter().any(|span| span.covers(fault.span)));
        }
        check.add_consequences();
        let Touches { symbols, unresolved } = Touches::of(&check);
        Findings {
            faults: check.faults.into(),
            touches: symbols.into(),
            unresolved: unresolved.into(),
            has_syntax_errors: false,
        }
    }
}

impl<'a> BodyCheck<'a> {
    pub fn report(&mut self, span: Span, problem: impl Problem) {
        let within = self.names.cx.within;
        self.faults.push(Fault::new(self.model, span, self.site.place, within, problem));
    }

    /// Reports what the compiler adds to an error in the code at `cause`, if any rule finds one.
    /// It is then just as certain as that error.
    pub fn report_after(&mut self, cause: Span, span: Span, problem: impl Problem) {
        self.report(span, problem);
        self.consequences.extend(self.faults.pop().map(|fault| (cause, fault)));
    }

    fn add_consequences(&mut self) {
        let mut found = Vec::new();
        for (cause, mut fault) in self.consequences.drain(..) {
            let is_cause =
                |it: &&Fault| it.severity() == Severity::Error && cause.contains(it.span.start);
            if let Some(error) = self.faults.iter().find(is_cause) {
                (fault.premise, fault.name) = (error.premise, error.name);
                (fault.types, fault.members) = (error.types.clone(), error.members.clone());
                found.push(fault);
            }
        }
        self.faults.extend(found);
    }

    /// How many faults have been reported so far.
    pub fn fault_count(&self) -> usize {
        self.faults.len()
    }

    /// The nodes around a node, innermost first.
    pub fn ancestors(&self, id: BoundId) -> impl Iterator<Item = BoundId> {
        let parents = self.parents.get_or_init(|| self.body.parents());
        std::iter::successors(parents.of(id), |&inner| parents.of(inner))
    }

    /// Whether a type, its type arguments and its supertypes are all known. Nothing is reported of
    /// one that is not.
    pub fn is_whole(&self, ty: Ty) -> bool {
        self.model.unknown_around(ty).is_none()
    }

    /// Whether all the members that a simple name could mean are in sight. They are not where a type
    /// around the body has an unknown base class. An unknown `using static` is left to the premise.
    pub fn sees_all_values(&self) -> bool {
        let model = self.model;
        let mut around = self.names.cx.within.into_iter().flat_map(|inner| model.nesting(inner));
        around.all(|id| model.has_known_base_classes(id))
    }

    /// Whether a call could mean another overload, once the types that are unknown here are known.
    pub fn may_be_other_overload(&self, node: BoundId) -> bool {
        let (model, body) = (self.model, self.body);
        let Bound::Call { call, arguments, .. } = body.shape(node) else { return false };
        let member = model.member(call.target.id);
        let overloads = model.members_named(member.owner, lookup_name(member));
        let is_unsure = |&argument: &BoundId| {
            body[argument].broken || body[argument].ty.is_some_and(|ty| !self.is_whole(ty))
        };
        overloads.len() > 1
            && (arguments.iter().any(is_unsure)
                || overloads.iter().any(|&id| model.has_unknown_signature(id)))
    }

    /// Whether a call that returns nothing may, with the missing packages, be one of another method.
    pub fn may_have_value_after_all(&self, node: BoundId) -> bool {
        let Bound::Call { call, .. } = self.body.shape(node) else { return false };
        self.names.cx.not_found() == Cause::MissingReference
            && (call.is_extension
                || self.model.has_unknown_signature(call.target.id)
                || self.may_be_other_overload(node))
    }

    /// The types around the body, innermost first.
    pub fn types_around(&self) -> impl Iterator<Item = Ty> + use<'a> {
        self.model.types_around(self.names.cx.within)
    }
}

/// What one walk over a body finds for the rules.
struct Contents<'a> {
    nodes: Vec<BoundId>,
    failures: Vec<Failure<'a>>,
}

/// Where a node stands.
#[derive(Clone, Copy, Default)]
struct Position {
    in_name_of: bool,
    /// Whether a type could stand there as well as a value.
    admits_type: bool,
}

impl<'a> Contents<'a> {
    fn of(body: &'a ShapedBody<'a>) -> Self {
        let mut contents = Contents { nodes: Vec::new(), failures: Vec::new() };
        let mut stack = vec![(body.root, Position::default())];
        while let Some((id, position)) = stack.pop() {
            let node = &body[id];
            if !position.in_name_of {
                contents.nodes.push(id);
            }
            for mention in &node.mentions {
                if let Err(unresolved) = &mention.target {
                    let name_use = match mention.usage {
                        Usage::Attribute => NameUse::Attribute,
                        _ => NameUse::Type,
                    };
                    contents.add_failure(unresolved, id, Some(name_use));
                }
            }
            let shape = body.shape(id);
            if let Bound::Unresolved { failure: unresolved, .. } = shape {
                let name_use = position.admits_type.then_some(NameUse::TypeOrValue);
                contents.add_failure(unresolved, id, name_use);
            }
            for child in body.children(id).rev() {
                let admits_type = match shape {
                    // What stands before a name may be a type, as `Cart` is in `Cart.Count`.
                    Bound::Unresolved { failure: unresolved, .. } => {
                        !unresolved.name.is_empty() && body[child].span.end <= unresolved.site.start
                    }
                    Bound::NameOf { .. } | Bound::ConstantPattern { .. } => true,
                    Bound::Convert { .. } => position.admits_type,
                    _ => false,
                };
                let in_name_of = position.in_name_of || matches!(shape, Bound::NameOf { .. });
                stack.push((child, Position { in_name_of, admits_type }));
            }
        }
        contents
    }

    fn add_failure(
        &mut self,
        unresolved: &'a Unresolved,
        node: BoundId,
        name_use: Option<NameUse>,
    ) {
        let is_excused =
            matches!(unresolved.cause, Cause::SyntaxError | Cause::TooComplex | Cause::Dynamic);
        if !is_excused && let Some(mistake) = &unresolved.mistake {
            self.failures.push(Failure { mistake, unresolved, node, name_use });
        }
    }
}
