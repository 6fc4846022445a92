//! The overloads of the call around a cursor.

use std::ops::Range;

use sharpsight_semantic::{Bound, MemberKind, MemberRef, Qualifier, Qualify, Symbol};
use sharpsight_syntax::{Kind, Node, Shape};
use sharpsight_workspace::Control;

use super::{Cursor, Mended, PLACEHOLDER};
use crate::entity::Entity;
use crate::error::AnalysisError;
use crate::signature::parameter_text;

pub struct Overloads {
    pub all: Vec<Overload>,
    /// The one that the call binds to, or else the first with a parameter for the cursor.
    pub chosen: usize,
}

pub struct Overload {
    /// Such as `void Add(int id)`.
    pub label: String,
    /// Where each parameter is in the label, in bytes.
    pub parameters: Vec<Range<usize>>,
    /// The parameter that the argument at the cursor goes to.
    pub active: Option<usize>,
    pub summary: Option<String>,
}

/// A method, and whether it is an extension whose first argument stands before the dot.
type Candidate = (MemberRef, bool);

pub fn overloads(cursor: Cursor, control: &Control) -> Result<Option<Overloads>, AnalysisError> {
    let (before, after) = cursor.sides();
    let lacks_argument = before.trim_end().ends_with(['(', ',', ':'])
        && (after.trim_start().starts_with([')', ','])
            || after.lines().next().is_none_or(|it| it.trim().is_empty()));
    let argument = if lacks_argument { PLACEHOLDER } else { "" };
    for ending in ["", ");", ")"] {
        let Some(mended) = Mended::new(cursor, &format!("{argument}{ending}"), control)? else {
            break;
        };
        if let Some(found) = mended.overloads()? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

impl Mended<'_> {
    fn overloads(&self) -> Result<Option<Overloads>, AnalysisError> {
        let innermost = self.node_at(self.offset.saturating_sub(1));
        let is_around = |node: &Node| {
            let callee_end = match node.shape() {
                Shape::Invocation { target, .. } => target.span().end,
                Shape::ObjectCreation { ty, initializer, .. }
                    if initializer.is_none_or(|it| self.offset < it.span().start) =>
                {
                    ty.map_or(node.span().start + "new".len() as u32, |ty| ty.span().end)
                }
                _ => return false,
            };
            callee_end < self.offset
                && (self.offset < node.span().end || !node.text().ends_with(')'))
        };
        let Some(call) = [innermost].into_iter().chain(innermost.ancestors()).find(is_around)
        else {
            return Ok(None);
        };
        let code = self.snapshot.semantics(self.control).code_at(self.file, call.span().start)?;
        let bound = code.node_at(call).and_then(|it| match it.shape() {
            Bound::Call { call, .. } => Some((call.target.clone(), call.is_extension)),
            _ => None,
        });
        let mut candidates = self.candidates(call)?;
        // Only the bound call knows a local function, and the type arguments of a generic method.
        let position = bound.map(|(target, is_extension)| {
            let position = candidates.iter().position(|(member, _)| member.id == target.id);
            let position = position.unwrap_or_else(|| {
                candidates.push((target.clone(), is_extension));
                candidates.len() - 1
            });
            candidates[position].0 = target;
            position
        });
        let all: Vec<_> = candidates.iter().map(|it| self.overload(it, call)).collect();
        let chosen =
            position.or_else(|| all.iter().position(|it| it.active.is_some())).unwrap_or(0);
        Ok((!all.is_empty()).then_some(Overloads { all, chosen }))
    }

    fn candidates(&self, call: Node) -> Result<Vec<Candidate>, AnalysisError> {
        let (semantics, model) = (self.snapshot.semantics(self.control), self.snapshot.model());
        let Some(site) = self.site() else { return Ok(Vec::new()) };
        let callee = match call.shape() {
            Shape::Invocation { target, .. } => target,
            _ => {
                let written = call.children().next().filter(|it| it.kind() != Kind::Argument);
                let of_name = written.map(|it| self.qualifier(it)).transpose()?.flatten();
                let Some(Qualifier::Value(ty) | Qualifier::Type(ty)) =
                    self.qualifier(call)?.or(of_name)
                else {
                    return Ok(Vec::new());
                };
                return Ok(semantics
                    .visible_constructors(site, ty)
                    .into_iter()
                    .map(|it| (it, false))
                    .collect());
            }
        };
        if let Some(Qualifier::Value(ty)) = self.qualifier(callee)?
            && let Some(invoke) = model.invoke_method(ty)
        {
            return Ok(vec![(invoke, false)]);
        }
        let (qualifier, name) = match callee.shape() {
            Shape::MemberAccess { target, name } => (Some(target), name),
            _ => (None, callee),
        };
        let Shape::Name { ident, .. } = name.shape() else { return Ok(Vec::new()) };
        let is_wanted = |name: &str| ident.name() == name;
        let visible = match qualifier {
            Some(node) => self
                .qualifier(node)?
                .map(|it| semantics.visible_after(site, it, &is_wanted))
                .unwrap_or_default(),
            None => semantics.visible_at(site, &is_wanted),
        };
        let members = visible.into_iter().filter_map(|it| Some((it.member?, it.is_reduced)));
        Ok(members
            .filter(|(member, _)| model.member(member.id).kind == MemberKind::Method)
            .collect())
    }

    fn overload(&self, (member, is_reduced): &Candidate, call: Node) -> Overload {
        let model = self.snapshot.model();
        let (declared, signature) = (model.member(member.id), model.signature_of(member));
        let mut label = match declared.kind {
            MemberKind::Constructor => {
                format!("{}(", model.display(member.container, Qualify::Types))
            }
            _ => format!("{} {}(", model.display(signature.ty, Qualify::Types), declared.name),
        };
        let skipped = usize::from(*is_reduced).min(signature.parameters.len());
        let mut parameters = Vec::new();
        for (position, parameter) in signature.parameters.iter().enumerate().skip(skipped) {
            label += if parameters.is_empty() { "" } else { ", " };
            let start = label.len();
            label += &parameter_text(model, member.id, position, parameter);
            parameters.push(start..label.len());
        }
        label.push(')');

        let arguments: Vec<_> = call.children().filter(|it| it.kind() == Kind::Argument).collect();
        let text = call.tree().text();
        let is_finished = |it: &&Node| {
            text.get(it.span().end as usize..self.offset as usize)
                .is_some_and(|gap| gap.contains(','))
        };
        let position = arguments.iter().filter(is_finished).count();
        let shown = &signature.parameters[skipped..];
        let active = match arguments.get(position).map(|it| it.shape()) {
            Some(Shape::Argument { name: Some(name), .. }) => {
                shown.iter().position(|it| it.name == name.name())
            }
            _ if position < shown.len() => Some(position),
            _ => shown.iter().position(|it| it.is_params),
        };
        let entity = Entity::new(&self.snapshot, Symbol::Member(member.id));
        let summary = (!declared.is_local_function()).then(|| entity.summary()).flatten();
        Overload { label, parameters, active, summary }
    }
}
