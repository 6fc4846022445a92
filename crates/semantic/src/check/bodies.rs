//! The faults that binding a body met: names, members, overloads and conversions.

use std::sync::atomic::AtomicBool;

use sharpsight_syntax::{Kind, Span, Tree};

use super::{Fault, MemberAccess, Premise};
use crate::conversions::Source;
use crate::lookup::{MemberLookup, Wanted};
use crate::model::Cx;
use crate::names::{Found, Meaning, Names};
use crate::{
    Body, BodyKind, BodySite, BoundKind, BoundNode, Cause, Constant, Known, MemberKind, Model,
    Name, Role, Symbol, Ty, TypeFlags, Unresolved, Usage,
};

/// No generic type in use has more type parameters.
const MOST_TYPE_PARAMETERS: usize = 17;

pub(super) struct Checker<'a> {
    pub m: &'a Model,
    pub names: Names<'a>,
    pub site: &'a BodySite,
    pub body: &'a Body,
    pub text: &'a str,
}

/// Where a node stands.
#[derive(Clone, Copy, Default)]
struct Position {
    in_name_of: bool,
    /// Whether a type could stand there as well as a value.
    admits_type: bool,
    is_called: bool,
}

impl Model {
    /// The faults of one of a file's bodies. One with syntax errors has no others.
    pub fn body_faults(
        &self,
        tree: &Tree,
        site: &BodySite,
        cancel: Option<&AtomicBool>,
    ) -> Vec<Fault> {
        if matches!(site.kind, BodyKind::Doc { .. }) {
            return Vec::new();
        }
        let within = match site.owner {
            Some(Symbol::Member(id)) => Some(self.member(id).owner),
            Some(Symbol::Type(id)) => Some(id),
            _ => None,
        };
        let body = self.bind(tree, site, cancel);
        if !body.syntax_errors.is_empty() {
            return crate::bind::errors_of_code(tree, site)
                .iter()
                .map(|error| {
                    Fault::new(error.span, error.code, site.place, within)
                        .named(error.message.as_str().into())
                })
                .map(|fault| fault.given(Premise::Syntax))
                .collect();
        }
        Checker {
            m: self,
            names: self.names_at(site.place, within),
            site,
            body: &body,
            text: tree.text(),
        }
        .faults()
    }
}

impl Checker<'_> {
    fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut stack = vec![(self.body.root, Position::default())];
        while let Some((id, position)) = stack.pop() {
            let node = &self.body[id];
            for mention in &node.mentions {
                if let Err(failure) = &mention.target {
                    faults.extend(self.type_name(failure, mention.usage == Usage::Attribute));
                }
            }
            faults.extend(match &node.kind {
                BoundKind::Unresolved(failure) => self.failure(node, failure, position),
                _ if position.in_name_of => None,
                _ => self.misuse(node),
            });
            for (index, &child) in node.children.iter().enumerate().rev() {
                let (admits_type, is_called) = match &node.kind {
                    BoundKind::Unresolved(failure) if failure.name.is_empty() => {
                        (false, index == 0 && failure.code == 0)
                    }
                    BoundKind::Unresolved(failure) => {
                        (self.body[child].span.end <= failure.site.start, false)
                    }
                    BoundKind::NameOf | BoundKind::Syntax(Kind::ConstantPattern) => (true, false),
                    BoundKind::Convert { .. } => (position.admits_type, false),
                    _ => (false, false),
                };
                let in_name_of = position.in_name_of || matches!(node.kind, BoundKind::NameOf);
                stack.push((child, Position { in_name_of, admits_type, is_called }));
            }
        }
        faults
    }

    pub fn fault(&self, span: Span, code: u16) -> Fault {
        Fault::new(span, code, self.site.place, self.names.cx.within)
    }

    pub fn is_whole(&self, ty: Ty) -> bool {
        self.m.unknown_around(ty).is_none()
    }

    /// Whether all that a simple name could mean, short of types, is in sight.
    pub fn sees_all_values(&self) -> bool {
        let mut around = self.names.cx.within.into_iter().flat_map(|inner| self.m.nesting(inner));
        around.all(|id| self.m.has_known_base_classes(id))
            && self.names.scopes().all(|(index, _)| {
                self.names.imports(index).statics.iter().all(|&ty| self.is_whole(ty))
            })
    }

    fn failure(&self, node: &BoundNode, failure: &Unresolved, position: Position) -> Option<Fault> {
        let fault = |code| self.fault(failure.site, code).named(failure.name);
        let first = node.children.first().map(|&child| &self.body[child]);
        match (failure.code, failure.container) {
            _ if matches!(
                failure.cause,
                Cause::SyntaxError | Cause::TooComplex | Cause::Dynamic
            ) =>
            {
                None
            }
            _ if failure.misfit.is_some() || failure.name == ".ctor" && failure.code != 121 => {
                self.call(node, failure)
            }
            (1501, Some(Meaning::Type(receiver))) if failure.name == "this[]" => {
                let has_none = self.other_sort(receiver, failure.name).is_none();
                has_none.then(|| self.member(failure, receiver, MemberAccess::Value))?
            }
            (103 | 104 | 122, None) => self.simple_name(failure, position),
            (234, _) => self.type_name(failure, false),
            (117 | 122 | 1061, Some(Meaning::Type(receiver))) => {
                let is_called = position.is_called
                    || node.span.end > failure.site.end && failure.type_args.is_empty();
                let access = match first.map(|first| &first.kind) {
                    Some(BoundKind::Type) => MemberAccess::Static,
                    _ if is_called || failure.role != Role::Name => MemberAccess::Call,
                    _ => MemberAccess::Value,
                };
                // Extension methods in sight that fail for a reason that is not known.
                (failure.code == 122 || failure.candidates.is_empty())
                    .then(|| self.member(failure, receiver, access))?
            }
            (121, _) => self.called(
                node,
                failure,
                fault(121).of_members(failure.candidates.iter().copied()),
            ),
            (229, _) if failure.cause == Cause::Ambiguous => {
                Some(fault(229).of_members(failure.candidates.iter().copied()))
            }
            (29 | 30, _) => self.conversion(node, first?, failure.code),
            (19, _) => self.operator(node, failure),
            (1579, _) => {
                let ty = first?.ty.filter(|&ty| self.is_whole(ty))?;
                let premise = Premise::NoMember { receiver: ty, access: MemberAccess::Value };
                Some(Fault { span: first?.span, ..fault(1579).of_types([ty]).given(premise) })
            }
            (149, _) => {
                first?.ty.filter(|&ty| self.is_whole(ty)).map(|ty| fault(149).of_types([ty]))
            }
            (119, _) if self.sees_all_values() => Some(
                fault(119)
                    .of_types([first?.ty.filter(|&ty| self.is_whole(ty))?])
                    .given(Premise::NoValue),
            ),
            (159, _) => Some(fault(159)),
            _ => None,
        }
    }

    fn simple_name(&self, failure: &Unresolved, position: Position) -> Option<Fault> {
        if failure.name.is_empty() || !self.sees_all_values() {
            return None;
        }
        if failure.code == 104 || failure.code == 103 && position.admits_type {
            return self.type_name(failure, false);
        }
        let fault =
            self.fault(failure.site, failure.code).named(failure.name).given(Premise::NoValue);
        let around = self.names.cx.within.into_iter().flat_map(|inner| self.m.nesting(inner));
        let code = around
            .into_iter()
            .find_map(|id| self.other_sort(self.m.instance_type(id), failure.name));
        let premise = if position.admits_type {
            Premise::NoType { is_attribute: false }
        } else {
            fault.premise
        };
        Some(Fault { code: code.unwrap_or(fault.code), premise, ..fault })
    }

    /// The code for a name that `ty` has, though it cannot be called or has other type parameters.
    fn other_sort(&self, ty: Ty, name: Name) -> Option<u16> {
        match self.names.cx.lookup_member(ty, Wanted { through: Some(ty), ..Wanted::named(name) }) {
            MemberLookup::Value(_) => Some(1955),
            MemberLookup::Methods(methods)
                if self.m.member(methods[0].id).type_params.is_empty() =>
            {
                Some(308)
            }
            MemberLookup::Methods(_) => Some(305),
            _ => None,
        }
    }

    fn type_name(&self, failure: &Unresolved, is_attribute: bool) -> Option<Fault> {
        let fault = self.fault(failure.site, failure.code).named(failure.name);
        let mut fault = match (failure.code, failure.container) {
            (103 | 104 | 246, _) if self.sees_all_values() => {
                fault.given(Premise::NoType { is_attribute })
            }
            (234, Some(Meaning::Namespace(namespace))) => {
                fault.given(Premise::NotIn(namespace.name))
            }
            (426, Some(Meaning::Type(receiver))) if self.is_whole(receiver) => fault
                .of_types([receiver])
                .given(Premise::NoMember { receiver, access: MemberAccess::Static }),
            _ => return None,
        };
        let find = |ignores_access, arity| {
            let mut names = self.names.quiet();
            names.cx = Cx { ignores_access, ..names.cx };
            match failure.container {
                Some(left) => names.member_of(left, failure.name, arity),
                None => names.lookup(failure.name, arity),
            }
        };
        // Most names that are not found are declared nowhere.
        let is_declared =
            !self.m.index(self.names.cx.compilation.world).types_named(failure.name).is_empty();
        let arities = if failure.code != 104 && (is_declared || failure.code == 426) {
            MOST_TYPE_PARAMETERS
        } else {
            0
        };
        for arity in 0..arities {
            if let Ok(Found::Definition { def, .. }) = find(true, arity) {
                fault.code = match find(false, arity) {
                    Err(_) => 122,
                    Ok(_) if arity == 0 => 308,
                    Ok(_) => 305,
                };
                return Some(fault.of_types([self.m.instance_type(def)]));
            }
        }
        Some(fault)
    }

    fn member(&self, failure: &Unresolved, receiver: Ty, access: MemberAccess) -> Option<Fault> {
        // What looks like a type's name may mean a member of an unknown base.
        if !self.is_whole(receiver) || access == MemberAccess::Static && !self.sees_all_values() {
            return None;
        }
        let (code, name) = match failure.code {
            122 => (122, failure.name),
            _ if failure.name == "this[]" => (21, failure.name),
            _ if access == MemberAccess::Static => (117, failure.name),
            _ if failure.role == Role::Query => (1936, failure.name),
            code => (code, failure.name),
        };
        let code =
            self.other_sort(receiver, name).filter(|_| failure.role == Role::Name).unwrap_or(code);
        let fault = self.fault(failure.site, code).named(name).of_types([receiver]);
        Some(fault.given(Premise::NoMember { receiver, access }))
    }

    fn call(&self, node: &BoundNode, failure: &Unresolved) -> Option<Fault> {
        let m = self.m;
        let Some(Meaning::Type(created)) = failure.container.filter(|_| failure.name == ".ctor")
        else {
            return self.misfit(node, failure);
        };
        let flags = m.type_def(m.definition(created)?).flags;
        let premise = Premise::NoMember { receiver: created, access: MemberAccess::Constructor };
        let fault = |code| self.fault(failure.site, code).of_types([created]).given(premise);
        match &failure.misfit {
            _ if flags.contains(TypeFlags::COM_IMPORT) || m.is_delegate(created) => None,
            _ if flags.contains(TypeFlags::STATIC) => Some(fault(712)),
            _ if flags.contains(TypeFlags::ABSTRACT) && self.is_written_new(node.span.start)
                || m.is_interface(created) =>
            {
                Some(fault(144))
            }
            Some(_) => self.misfit(node, failure),
            None => None,
        }
    }

    fn misfit(&self, node: &BoundNode, failure: &Unresolved) -> Option<Fault> {
        let misfit = failure.misfit.as_ref()?;
        let member = self.m.member(misfit.member);
        let is_delegate_call = failure.name == "Invoke" && failure.role == Role::Implicit;
        let code = match (misfit.code, failure.container) {
            // Where an extension method has the name, the compiler does not say that a property has
            // it too.
            (code, Some(Meaning::Type(receiver)))
                if code == 1061
                    || code == 411 && self.other_sort(receiver, failure.name) == Some(1955) =>
            {
                let fault = self.member(failure, receiver, MemberAccess::Call)?;
                return Some(Fault {
                    code: if matches!(fault.code, 411 | 1955) { 1061 } else { fault.code },
                    ..fault
                });
            }
            (1501, _) if member.kind == MemberKind::Constructor => 1729,
            (1501, _) if is_delegate_call => 1593,
            (120, None) if self.site.kind == BodyKind::Initializer => 236,
            (code, _) => code,
        };
        let others = failure.candidates.iter().copied().filter(|&id| id != misfit.member);
        let fault = self.fault(misfit.argument.unwrap_or(failure.site), code).named(misfit.name);
        let fault = fault
            .of_types(misfit.types.iter().copied())
            .of_members([misfit.member].into_iter().chain(others));
        self.called(node, failure, fault)
    }

    /// Adds what the choice of a call's candidates rests on.
    fn called(&self, node: &BoundNode, failure: &Unresolved, fault: Fault) -> Option<Fault> {
        let Some(Meaning::Type(receiver)) = failure.container else {
            return self.sees_all_values().then(|| fault.given(Premise::NoValue));
        };
        let is_static = node
            .children
            .first()
            .is_some_and(|&first| matches!(self.body[first].kind, BoundKind::Type));
        let access = match failure.name.as_str() {
            ".ctor" => MemberAccess::Constructor,
            _ if is_static => MemberAccess::Static,
            _ => MemberAccess::Call,
        };
        let is_seen = match access {
            MemberAccess::Constructor => !self.m.is_unknown(receiver),
            MemberAccess::Static => self.is_whole(receiver) && self.sees_all_values(),
            _ => self.is_whole(receiver),
        };
        is_seen.then(|| fault.given(Premise::NoMember { receiver, access }))
    }

    fn conversion(&self, node: &BoundNode, value: &BoundNode, code: u16) -> Option<Fault> {
        let (m, to) = (self.m, node.ty?);
        let fault = |code| self.fault(node.span, code);
        match (&value.kind, value.ty) {
            (BoundKind::Unresolved(group), _)
                if !group.name.is_empty() && value.ty.is_some_and(|ty| m.is_unknown(ty)) =>
            {
                let fault =
                    Fault { span: group.site, ..fault(if m.is_delegate(to) { 123 } else { 428 }) };
                self.called(value, group, fault.named(group.name).of_types([to]))
            }
            _ if value.broken => None,
            (BoundKind::Lambda, _) if m.delegate_within(to).is_none() => {
                Some(fault(1660).of_types([to]))
            }
            (BoundKind::Lambda, _) => None,
            (_, Some(_)) if m.is(to, Known::Void) => Some(fault(127)),
            (_, None) => (value.constant == Some(Constant::Null)).then(|| fault(37).of_types([to])),
            (_, Some(from)) if m.same_type(from, to) || !self.is_whole(from) => None,
            (_, Some(from)) => {
                let can_cast =
                    code == 29 && self.names.cx.explicit(Source::Type(from), to).is_some();
                Some(fault(if can_cast { 266 } else { code }).of_types([to, from]))
            }
        }
    }

    fn operator(&self, node: &BoundNode, failure: &Unresolved) -> Option<Fault> {
        let operands = || node.children.iter().map(|&child| &self.body[child]);
        let is_sound =
            |operand: &BoundNode| !operand.broken && operand.ty.is_none_or(|ty| self.is_whole(ty));
        let fault =
            self.fault(node.span, if operands().len() == 1 { 23 } else { 19 }).named(failure.name);
        operands()
            .all(is_sound)
            .then(|| fault.of_types(operands().filter_map(|operand| operand.ty)))
    }
}
