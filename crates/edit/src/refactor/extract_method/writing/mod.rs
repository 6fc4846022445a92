//! Writes the new method, and the call that takes the place of the selected code.

mod body;
mod call;
mod header;

use sharpsight_semantic::{BoundCode, Ty};
use sharpsight_syntax::{Kind, Node, Span, occurrences};

use super::Region;
use super::exits::{Exits, Form};
use super::variables::{Role, Variable};
use crate::EditError;
use crate::change::Text;
use crate::code::layout::{after_line_comment, indentation, line_before};
use crate::code::{Document, Speller, Style, escaped};
use crate::refactor::Plan;

struct Writer<'a, 's> {
    region: &'a Region<'a, 's>,
    document: &'a Document<'s>,
    exits: &'a Exits<'a>,
    variables: &'a [Variable],
    speller: Speller<'a, 's>,
    style: Style,
    plan: &'a mut Plan,
}

pub(super) fn write<'a, 's>(
    region: &'a Region<'a, 's>,
    code: &BoundCode,
    (exits, variables): (&'a Exits<'a>, &'a [Variable]),
    name: &str,
    plan: &'a mut Plan,
) -> Result<(), EditError> {
    let document = region.document;
    let speller = Speller::at(document, region.selection.span.start);
    let mut writer =
        Writer { region, document, exits, variables, speller, style: document.style(), plan };
    let result = writer.result_type(code)?;
    let method = writer.method(name, result)?;
    let call = writer.call_site(name)?;
    let Writer { speller, plan, .. } = writer;

    // The method follows the member that it comes from, or all the top-level statements.
    let mut siblings = region.member.parent().into_iter().flat_map(Node::children);
    let last = match region.member.kind() {
        Kind::GlobalStatement => {
            siblings.rfind(|it| it.kind() == Kind::GlobalStatement).unwrap_or(region.member)
        }
        _ => region.member,
    };
    let end = after_line_comment(document.text(), last.span().end);
    plan.change.replace(document.part(region.selection.span)?, call);
    plan.change.replace(document.part(Span::new(end, end))?, method);
    for variable in variables.iter().filter(|it| it.declared_at.is_none()) {
        for &at in &variable.uses {
            let part = document.part(Span::new(at, at))?;
            plan.intent.rebound.insert((part.file.path.clone(), part.span.start));
        }
    }
    speller.finish(&mut plan.change)
}

impl<'a> Writer<'a, '_> {
    fn spelled(&mut self, ty: Ty, what: &str) -> Result<String, EditError> {
        let reason = || {
            format!("the type of {what} has no name here: it is anonymous, or of a missing package")
        };
        self.speller
            .ty(ty)
            .ok_or_else(|| self.document.refusal(self.region.selection.span.start, reason()))
    }

    fn type_of(&mut self, variable: &Variable) -> Result<String, EditError> {
        self.spelled(variable.ty, &format!("`{}`", variable.name))
    }

    /// A variable's name, where it is declared anew in place of its old declaration.
    fn redeclared(&self, variable: &Variable) -> Result<Text, EditError> {
        let name = escaped(variable.name);
        let Some(at) = variable.declared_at else { return Ok(name.into()) };
        Ok(Text::standing_for(&name, self.document.part(Span::new(at, at + 1))?))
    }

    /// The variables that the method returns. With a result of its own, it has none.
    fn results(&self) -> Vec<&'a Variable> {
        let is_result = |it: &&Variable| matches!(it.role, Role::Assigned { .. } | Role::Declared);
        self.variables.iter().filter(is_result).filter(|_| self.exits.form == Form::Plain).collect()
    }

    /// The variables that the code declares, and that go out through parameters.
    fn declared_outputs(&self) -> Vec<&'a Variable> {
        self.variables
            .iter()
            .filter(|it| it.role == Role::Declared && self.exits.form != Form::Plain)
            .collect()
    }

    /// Each variable that is a parameter, with its modifier.
    fn parameters(&self) -> Vec<(&'a Variable, &'static str)> {
        let modifier = |it: &Variable| match it.role {
            Role::Value | Role::Assigned { is_passed: true } => Some(""),
            Role::Ref => Some("ref "),
            Role::Out => Some("out "),
            Role::Declared if self.exits.form != Form::Plain => Some("out "),
            Role::Scratch | Role::Assigned { is_passed: false } | Role::Declared => None,
        };
        let mut parameters: Vec<_> =
            self.variables.iter().filter_map(|it| Some((it, modifier(it)?))).collect();
        let model = self.document.snapshot.model();
        let is_token = |ty| {
            model.definition(ty).is_some_and(|id| model.type_def(id).name == "CancellationToken")
        };
        parameters
            .sort_by_key(|(variable, modifier)| (!modifier.is_empty(), is_token(variable.ty)));
        parameters
    }

    fn margin_at(&self, offset: u32) -> Result<String, EditError> {
        let part = self.document.part(Span::new(offset, offset))?;
        Ok(indentation(line_before(&part.file.text, part.span.start)).to_owned())
    }

    /// A name for the value of an attempt that the member does not have yet.
    fn result_name(&self) -> &'static str {
        let is_free = |name: &&str| occurrences(self.region.member.text(), name).next().is_none();
        ["result", "outcome", "earlyResult"].into_iter().find(is_free).unwrap_or("extractedResult")
    }
}
