//! The code that takes the place of the selection.

use sharpsight_semantic::Bound;
use sharpsight_syntax::{Kind, occurrences};

use super::Writer;
use crate::EditError;
use crate::change::Text;
use crate::code::escaped;
use crate::refactor::extract_method::exits::Form;
use crate::refactor::extract_method::variables::{Role, Variable};

impl Writer<'_, '_> {
    pub(super) fn call_site(&mut self, name: &str) -> Result<Text, EditError> {
        let (call, selection) = (self.call(name)?, &self.region.selection);
        if selection.is_expression {
            let is_operand = selection.nodes[0].parent().is_some_and(|it| {
                it.span().start == selection.span.start
                    && !matches!(it.kind(), Kind::Argument | Kind::ExpressionStatement)
            });
            return Ok(if self.exits.is_async && is_operand {
                Text::of("(").then(call).then(")")
            } else {
                call
            });
        }
        let margin = self.margin_at(selection.span.start)?;
        let guarded = |condition: Text, jump: &str| {
            let block = format!(
                "){}\n{margin}{}{jump}\n{margin}}}",
                self.style.opening(&margin),
                self.style.indent
            );
            Text::of("if (").then(condition).then(block)
        };
        let statements = match self.exits.form {
            Form::Tail if self.exits.result.is_some() => Text::of("return ").then(call).then(";"),
            Form::Tail if self.exits.ends_function => call.then(";"),
            Form::Tail if self.exits.is_in_iterator => {
                call.then(format!(";\n{margin}yield break;"))
            }
            Form::Tail => call.then(format!(";\n{margin}return;")),
            Form::Guard => guarded(
                Text::of("!").then(call),
                &self.document.text()[self.exits.jumps[0].node().span.range()],
            ),
            Form::Attempt => guarded(call, &format!("return {};", self.result_name())),
            Form::Plain => self.assignment()?.then(call).then(";"),
        };
        let is_embedded = selection.nodes[0].parent().is_some_and(|it| {
            !matches!(it.kind(), Kind::Block | Kind::SwitchSection | Kind::GlobalStatement)
        });
        let needs_block =
            is_embedded && self.exits.form != Form::Plain && self.exits.result.is_none()
                || is_embedded && matches!(self.exits.form, Form::Guard | Form::Attempt);
        Ok(if needs_block { Text::of("{ ").then(statements).then(" }") } else { statements })
    }

    /// `await Pay(card, ref sum).ConfigureAwait(false)`
    fn call(&mut self, name: &str) -> Result<Text, EditError> {
        let mut arguments = Vec::new();
        for (variable, modifier) in self.parameters() {
            arguments.push(match variable.role {
                Role::Declared => Text::of(format!("out {} ", self.declared_type(variable)?))
                    .then(self.redeclared(variable)?),
                _ => format!("{modifier}{}", escaped(variable.name)).into(),
            });
        }
        if self.exits.form == Form::Attempt {
            arguments.push(format!("out var {}", self.result_name()).into());
        }
        let model = self.document.snapshot.model();
        let passed: Vec<_> = self
            .parameters()
            .iter()
            .filter(|(it, _)| it.role != Role::Declared)
            .map(|(it, _)| model.display(it.ty, sharpsight_semantic::Qualify::Types))
            .collect();
        let names: Vec<_> = self
            .type_parameters()
            .0
            .iter()
            .map(|it| it.text().rsplit([' ', ']']).next().unwrap_or_default())
            .collect();
        let are_inferred =
            names.iter().all(|name| passed.iter().any(|ty| occurrences(ty, name).next().is_some()));
        let type_arguments =
            if are_inferred { String::new() } else { format!("<{}>", names.join(", ")) };
        let call = Text::of(format!("{name}{type_arguments}("))
            .then(Text::joined(arguments, ", "))
            .then(")");
        if !self.exits.is_async {
            return Ok(call);
        }
        // The caller goes on where the last await of the code did.
        let last = self
            .region
            .own_nodes()
            .into_iter()
            .rfind(|it| matches!(it.shape(), Bound::Await { .. }));
        let code = last.map_or("", |it| &self.document.text()[it.node().span.range()]);
        let configured = code
            .rfind(".ConfigureAwait(")
            .map(|at| &code[at..])
            .filter(|it| it.matches(')').count() == 1);
        Ok(Text::of("await ")
            .then(call)
            .then(configured.filter(|it| it.matches('(').count() == 1).unwrap_or_default()))
    }

    fn declared_type(&mut self, variable: &Variable) -> Result<String, EditError> {
        let was_var = self
            .head_of_declaration(variable)
            .map(|(statement, _)| statement.text().starts_with("var "));
        if was_var.unwrap_or(self.style.prefers_var) {
            Ok("var".to_owned())
        } else {
            self.type_of(variable)
        }
    }

    /// What comes before the call to take its results: `var total = `, or `(count, var sum) = `.
    fn assignment(&mut self) -> Result<Text, EditError> {
        let results = self.results();
        let mut targets = Vec::new();
        let are_all_vars = results.len() > 1
            && results.iter().all(|it| it.role == Role::Declared)
            && self.style.prefers_var;
        for variable in &results {
            targets.push(match variable.role {
                Role::Declared if are_all_vars => self.redeclared(variable)?,
                Role::Declared => Text::of(format!("{} ", self.declared_type(variable)?))
                    .then(self.redeclared(variable)?),
                _ => escaped(variable.name).into(),
            });
        }
        let (opening, closing) = match (results.len(), are_all_vars) {
            (0, _) => ("", ""),
            (1, _) => ("", " = "),
            (_, true) => ("var (", ") = "),
            (_, false) => ("(", ") = "),
        };
        Ok(Text::of(opening).then(Text::joined(targets, ", ")).then(closing))
    }
}
