//! The new method's statements: the selected code, with its jumps and its results rewritten.

use sharpsight_semantic::{Nullability, Ty};
use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::Writer;
use crate::EditError;
use crate::change::Text;
use crate::code::escaped;
use crate::code::evaluation::checking_of;
use crate::refactor::extract_method::exits::Form;
use crate::refactor::extract_method::variables::{Role, Variable};

impl<'a> Writer<'a, '_> {
    /// The statements of the method, whose first line gets its indentation from the caller.
    pub(super) fn body(&mut self, inner: &str, has_result: bool) -> Result<Text, EditError> {
        let (document, selection) = (self.document, &self.region.selection);
        let mut lines = Vec::new();
        let is_local =
            |it: &&Variable| matches!(it.role, Role::Scratch | Role::Assigned { is_passed: false });
        for variable in self.variables.iter().filter(is_local) {
            lines.push(
                Text::of(format!("{} ", self.type_of(variable)?))
                    .then(self.redeclared(variable)?)
                    .then(";"),
            );
        }
        for variable in self.declared_outputs() {
            self.assign_in_place_of_declaration(variable)?;
            if self
                .exits
                .jumps
                .iter()
                .any(|jump| Some(jump.node().span.start) < variable.declared_at)
            {
                lines.push(
                    format!("{} = {};", escaped(variable.name), self.default_of(variable.ty))
                        .into(),
                );
            }
        }
        // The method may return before it has assigned what its caller's `out` parameter gets later.
        if matches!(self.exits.form, Form::Guard | Form::Attempt) {
            for variable in self.variables.iter().filter(|it| it.role == Role::Out) {
                lines.push(
                    format!("{} = {};", escaped(variable.name), self.default_of(variable.ty))
                        .into(),
                );
            }
        }
        self.rewrite_jumps()?;
        let ending = self.ending()?;
        let margin = self.margin_at(selection.span.start)?;
        let code = Text::displaced(document.part(selection.span)?).reindented(&margin, inner);
        lines.push(match selection.is_expression {
            true => Text::of(if has_result { "return " } else { "" }).then(code).then(";"),
            false => code,
        });
        let mut body = Text::joined(lines, &format!("\n{inner}"));
        if let Some(ending) = ending {
            let gap =
                if document.text()[selection.span.range()].ends_with('}') { "\n" } else { "" };
            body.push(format!("{gap}\n{inner}{}", ending.replace('\n', &format!("\n{inner}"))));
        }
        // Whether arithmetic is checked depends on what stands around it.
        let Some(is_checked) = checking_of(selection.nodes[0]) else { return Ok(body) };
        let (word, deeper) = (
            if is_checked { "checked" } else { "unchecked" },
            format!("{inner}{}", self.style.indent),
        );
        let opening = format!("{word}{}\n{deeper}", self.style.opening(inner));
        Ok(Text::of(opening).then(body.reindented(inner, &deeper)).then(format!("\n{inner}}}")))
    }

    fn default_of(&self, ty: Ty) -> &'static str {
        let may_warn = ty.nullability() == Nullability::NotAnnotated
            && !self.document.snapshot.model().is_value_type(ty);
        if may_warn { "default!" } else { "default" }
    }

    /// The `var total = ` of the statement that declares a variable alone, with a value.
    pub(super) fn head_of_declaration(&self, variable: &Variable) -> Option<(Node<'a>, Span)> {
        self.region.selection.nodes.iter().find_map(|&statement| {
            let Shape::LocalDeclaration { modifiers, declarators, .. } = statement.shape() else {
                return None;
            };
            let Shape::Declarator { name, value: Some(value), .. } = declarators.first()?.shape()
            else {
                return None;
            };
            let is_plain =
                modifiers.is_empty() && declarators.len() == 1 && value.kind() != Kind::Initializer;
            (is_plain && Some(name.span().start) == variable.declared_at)
                .then(|| (statement, Span::new(statement.span().start, value.span().start)))
        })
    }

    fn assign_in_place_of_declaration(&mut self, variable: &Variable) -> Result<(), EditError> {
        let reason = || {
            format!(
                "`{}` is needed afterwards, and the selection may also be left early",
                variable.name
            )
        };
        let (_, head) = self.head_of_declaration(variable).ok_or_else(|| {
            self.document.refusal(variable.declared_at.unwrap_or_default(), reason())
        })?;
        self.plan
            .change
            .replace(self.document.part(head)?, format!("{} = ", escaped(variable.name)));
        Ok(())
    }

    /// The statements after the selected ones. `var total = Sum(); return total;` becomes one.
    fn ending(&mut self) -> Result<Option<String>, EditError> {
        let results = self.results();
        let names: Vec<_> = results.iter().map(|it| escaped(it.name)).collect();
        if let [only] = results[..]
            && let Some((statement, head)) =
                self.head_of_declaration(only).filter(|_| only.uses.is_empty())
            && self.region.selection.nodes.last() == Some(&statement)
        {
            self.plan.change.replace(self.document.part(head)?, "return ");
            return Ok(None);
        }
        Ok(match (self.exits.form, &names[..], self.exits.result) {
            (Form::Guard, ..) => Some("return true;".to_owned()),
            (Form::Attempt, _, Some(ty)) => {
                Some(format!("{} = {};\nreturn false;", self.result_name(), self.default_of(ty)))
            }
            (Form::Plain, [only], _) => Some(format!("return {only};")),
            (Form::Plain, [_, ..], _) => Some(format!("return ({});", names.join(", "))),
            _ => None,
        })
    }

    fn rewrite_jumps(&mut self) -> Result<(), EditError> {
        let document = self.document;
        for jump in &self.exits.jumps {
            let statement = document.node_covering(jump.node().span);
            let text = match (self.exits.form, statement.shape()) {
                (Form::Guard, _) => Text::of("return false;"),
                (Form::Attempt, Shape::Return { expr: Some(value) }) => {
                    let assignment = Text::of(format!("{} = ", self.result_name()))
                        .then(document.part_of(value)?);
                    match statement.parent().map(Node::kind) {
                        Some(Kind::Block | Kind::SwitchSection) => assignment.then(format!(
                            ";\n{}return true;",
                            self.margin_at(statement.span().start)?
                        )),
                        _ => Text::of("{ ").then(assignment).then("; return true; }"),
                    }
                }
                _ => continue,
            };
            self.plan.change.replace(document.part_of(statement)?, text);
        }
        Ok(())
    }
}
