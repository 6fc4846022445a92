//! Locals, labels and local functions that nothing uses.
//!
//! The bound form gives the suspects. The syntax then confirms each, since a name in code that
//! could not be bound may be a use too.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::Rule;
use super::jumps::leaves_function;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{code_parts, scopes_of, syntax_covering};
use crate::{
    Bound, BoundId, Constant, ConversionKind, Known, Name, Premise, Role, Scopes, Symbol, Ty,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(unused_names)];

problems! {
    /// `done: return;`, with no `goto done;`.
    UnusedLabel { name: Name } => {
        code: Warning(164),
        premise: Premise::Types,
        message: "no `goto` leads to the label {name}",
    }

    /// `int total;` or `catch (Exception error) { }`
    UnusedLocal { name: Name } => {
        code: Warning(168),
        premise: Premise::Types,
        message: "the local {name} is never used",
    }

    /// `int total = 0;`
    UnreadLocal { name: Name } => {
        code: Warning(219),
        premise: Premise::Types,
        message: "the local {name} is assigned, but never read",
    }

    /// `void Helper() { }` in a body that never calls it.
    UnusedFunction { name: Name } => {
        code: Warning(8321),
        premise: Premise::Types,
        message: "the local function {name} is never used",
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Suspect {
    Label,
    Function,
    Local,
    AssignedLocal,
}

/// What may be unused, by the offset of its name.
type Suspects = FxHashMap<u32, (Name, Suspect)>;

fn unused_names(check: &mut BodyCheck<'_>) {
    let mut suspects = declared_suspects(check);
    if suspects.is_empty() {
        return;
    }
    let idle_writes = clear_bound_uses(check, &mut suspects);
    if suspects.is_empty() {
        return;
    }
    let scopes = scopes_of(check);
    clear_written_uses(check, &scopes, &mut suspects, &idle_writes);
    let is_declared_twice =
        |name, at| scopes.find_label(name, at).is_some_and(|it| it.declared.start != at);
    for (at, (name, suspect)) in suspects {
        let span = Span::new(at, at + name.len() as u32);
        match suspect {
            Suspect::Label if is_declared_twice(name, at) => {}
            Suspect::Label => check.report(span, UnusedLabel { name }),
            Suspect::Function => check.report(span, UnusedFunction { name }),
            Suspect::Local => check.report(span, UnusedLocal { name }),
            Suspect::AssignedLocal => check.report(span, UnreadLocal { name }),
        }
    }
}

fn declared_suspects(check: &BodyCheck<'_>) -> Suspects {
    let body = check.body;
    let mut suspects = Suspects::default();
    let mut resource = None;
    for &id in check.nodes {
        let variables = match body.shape(id) {
            Bound::Using { resource: declaration, .. }
            | Bound::UsingDeclaration { declaration, .. } => {
                resource = Some(declaration);
                continue;
            }
            Bound::LocalDeclaration { declarators } if resource != Some(id) => declarators,
            Bound::Catch { variable: Some(variable), .. } => &[variable],
            Bound::LocalFunction { function, .. } => {
                let member = check.model.member(function);
                suspects.extend(member.local_at().map(|at| (at, (member.name, Suspect::Function))));
                continue;
            }
            Bound::Labeled { label_at, .. } => {
                if let Shape::Labeled { label, .. } = syntax_covering(check, body[id].span).shape()
                {
                    suspects.insert(label_at, (label.name(), Suspect::Label));
                }
                continue;
            }
            _ => continue,
        };
        for &variable in variables {
            let Bound::Declare { symbol: Symbol::Local { name, at }, value } = body.shape(variable)
            else {
                continue;
            };
            match value {
                None => suspects.insert(at, (name, Suspect::Local)),
                Some(value) if is_idle_write(check, body[variable].ty, value) => {
                    suspects.insert(at, (name, Suspect::AssignedLocal))
                }
                Some(_) => None,
            };
        }
    }
    suspects
}

/// Gives the offsets of the names that are only assigned to, which are no uses.
fn clear_bound_uses(check: &BodyCheck<'_>, suspects: &mut Suspects) -> FxHashSet<u32> {
    let body = check.body;
    let mut idle_writes = FxHashSet::default();
    for &id in check.nodes {
        let used = match body.shape(id) {
            Bound::Assign { target, value } => {
                if let Bound::Variable { symbol: Symbol::Local { at, .. }, site } =
                    body.shape(target)
                    && let Some((_, suspect)) = suspects.get_mut(&at)
                    && (site.start < at || is_idle_write(check, body[target].ty, value))
                {
                    *suspect = Suspect::AssignedLocal;
                    idle_writes.insert(site.start);
                }
                continue;
            }
            Bound::Variable { symbol: Symbol::Local { at, .. }, site }
                if !idle_writes.contains(&site.start) =>
            {
                Some(at)
            }
            Bound::Call { call, .. } => check.model.member(call.target.id).local_at(),
            Bound::Goto { label_at } if !leaves_function(check, id, label_at) => Some(label_at),
            _ => continue,
        };
        if let Some(at) = used {
            suspects.remove(&at);
        }
    }
    idle_writes
}

fn clear_written_uses(
    check: &BodyCheck<'_>,
    scopes: &Scopes,
    suspects: &mut Suspects,
    idle_writes: &FxHashSet<u32>,
) {
    for node in code_parts(check).flat_map(Node::descendants) {
        if let Shape::Name { ident, .. } = node.shape()
            && let Some(local) = scopes.find(ident.name(), ident.span().start)
            && !idle_writes.contains(&ident.span().start)
            && !names_a_member(node)
        {
            suspects.remove(&local.declared.start);
        }
    }
}

/// Whether it is the `Total` of `cart.Total` or of `new Cart { Total = 1 }`, or a declared type.
fn names_a_member(name: Node<'_>) -> bool {
    let Some(parent) = name.parent() else { return false };
    match parent.shape() {
        Shape::MemberAccess { name: own, .. } | Shape::LocalDeclaration { ty: own, .. } => {
            own == name
        }
        Shape::Assignment { left, .. } => {
            left == name && parent.parent().is_some_and(|it| it.kind() == Kind::Initializer)
        }
        _ => false,
    }
}

/// Whether storing a value in a variable of type `ty` has no purpose unless it is read. Anything
/// but a constant or a default may be kept for the debugger to show.
fn is_idle_write(check: &BodyCheck<'_>, ty: Option<Ty>, mut value: BoundId) -> bool {
    let (model, body) = (check.model, check.body);
    let Some(ty) = ty.filter(|&ty| !model.is_unknown(ty) && !model.is_pointer(ty)) else {
        return false;
    };
    if body[value].broken {
        return false;
    }
    if model.is_reference_type(ty) && !model.is(ty, Known::String) {
        return body[value].constant == Some(Constant::Null);
    }
    loop {
        return match body.shape(value) {
            Bound::InterpolatedString { .. } => false,
            _ if body[value].constant.is_some() => true,
            Bound::Convert { operand, kind, .. } if kind != ConversionKind::Unknown => {
                value = operand;
                continue;
            }
            Bound::Default { .. } | Bound::Literal | Bound::Tuple { .. } => true,
            Bound::Call { call, arguments: [], initializer: None, .. } => {
                call.role == Role::New && model.member(call.target.id).is_synthesized()
            }
            _ => false,
        };
    }
}
