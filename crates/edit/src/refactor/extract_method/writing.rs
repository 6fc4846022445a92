//! Writes the new method, and the call that takes the place of the selected code.

use sharpsight_semantic::{Bound, BoundCode, Known, Nullability, Symbol, Ty};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span, occurrences};

use super::Region;
use super::exits::{Exits, Form};
use super::variables::{Role, Variable, uses_shared_parameter};
use crate::EditError;
use crate::change::Text;
use crate::code::evaluation::is_changed;
use crate::code::layout::{indentation, line_after, line_before};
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
    let rest = line_after(document.text(), last.span().end);
    let end =
        last.span().end + if rest.trim_start().starts_with("//") { rest.len() as u32 } else { 0 };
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

    /// It gives `None` for `void`.
    fn result_type(&mut self, code: &BoundCode) -> Result<Option<String>, EditError> {
        if self.region.selection.is_expression {
            return self.type_of_expression(code);
        }
        Ok(match (self.exits.form, &self.results()[..]) {
            (Form::Guard | Form::Attempt, _) => Some("bool".to_owned()),
            (Form::Tail, _) => {
                self.exits.result.map(|ty| self.spelled(ty, "the result")).transpose()?
            }
            (Form::Plain, []) => None,
            (Form::Plain, [only]) => Some(self.type_of(only)?),
            (Form::Plain, several) => {
                let element = |it: &&Variable| {
                    let mut letters = it.name.chars();
                    let name: String = letters
                        .next()
                        .into_iter()
                        .flat_map(char::to_uppercase)
                        .chain(letters)
                        .collect();
                    Ok::<_, EditError>(format!("{} {name}", self.type_of(it)?))
                };
                Some(format!(
                    "({})",
                    several.iter().map(element).collect::<Result<Vec<_>, _>>()?.join(", ")
                ))
            }
        })
    }

    fn type_of_expression(&mut self, code: &BoundCode) -> Result<Option<String>, EditError> {
        let (node, bound) = (self.region.selection.nodes[0], self.region.parts[0]);
        let model = self.document.snapshot.model();
        let refused = |reason| self.document.refusal(node.span().start, reason);
        let is_part_of_chain = crate::code::bound::subtree(bound).any(|it| {
            matches!(it.shape(), Bound::Placeholder) && it.node().span.start <= node.span().start
        });
        if is_changed(model, bound) || is_part_of_chain {
            return Err(refused(
                "this is a variable that is changed, or the rest of a `?.`, and not a value",
            ));
        }
        let facts = code.facts(node).ok_or_else(|| refused("this is no value of a known type"))?;
        // These take their type, or even their meaning, from where they stand.
        let is_target_typed =
            bound.node().constant.is_some() || node.kind() == Kind::InterpolatedString;
        let converted = facts
            .converted
            .filter(|&ty| is_target_typed && !model.is(ty, Known::Object) || facts.ty.is_none());
        let ty = converted
            .or(facts.ty)
            .or(bound.node().ty)
            .ok_or_else(|| refused("this is no value of a known type"))?;
        let ty = match facts.null_state {
            _ if model.is_value_type(ty) => ty,
            Some(sharpsight_semantic::NullState::NotNull) => {
                ty.with_nullability(Nullability::NotAnnotated)
            }
            Some(_) => ty.with_nullability(Nullability::Annotated),
            None => ty,
        };
        if model.is(ty, Known::Void) {
            Ok(None)
        } else {
            self.spelled(ty, "the expression").map(Some)
        }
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

    /// The type parameters of the functions around the code, with their constraints, if it uses any.
    fn type_parameters(&self) -> (Vec<Node<'a>>, Vec<Node<'a>>) {
        let model = self.document.snapshot.model();
        let functions = self.region.selection.nodes[0]
            .ancestors()
            .filter(|it| matches!(it.kind(), Kind::Method | Kind::LocalFunction));
        let parts: Vec<_> = functions.flat_map(Node::children).collect();
        let types = self
            .variables
            .iter()
            .map(|it| it.ty)
            .chain(self.exits.result.filter(|_| !self.exits.jumps.is_empty()));
        let types = types
            .chain(self.region.parts[0].node().ty)
            .map(|ty| model.display(ty, sharpsight_semantic::Qualify::Types));
        let mut spelled = types.fold(
            self.document.text()[self.region.selection.span.range()].to_owned(),
            |all, it| format!("{all} {it}"),
        );
        let name_of = |node: &Node<'a>| match node.shape() {
            Shape::TypeParameter { name, .. } | Shape::ConstraintClause { name, .. } => name.text(),
            _ => "",
        };
        let used = |kind, spelled: &str| -> Vec<Node<'a>> {
            parts
                .iter()
                .filter(|it| {
                    it.kind() == kind && occurrences(spelled, name_of(it)).next().is_some()
                })
                .copied()
                .collect()
        };
        // A constraint may name another of them.
        for clause in used(Kind::ConstraintClause, &spelled) {
            spelled += clause.text();
            spelled.push(' ');
        }
        (used(Kind::TypeParameter, &spelled), used(Kind::ConstraintClause, &spelled))
    }

    fn modifiers(&self) -> Result<String, EditError> {
        let region = self.region;
        let own = match region.member.shape() {
            Shape::Method { modifiers, .. }
            | Shape::Property { modifiers, .. }
            | Shape::Constructor { modifiers, .. } => modifiers,
            _ => Modifiers::empty(),
        };
        let uses_this = region.nodes().any(|it| matches!(it.shape(), Bound::This | Bound::Base))
            || uses_shared_parameter(region, self.variables);
        let model = self.document.snapshot.model();
        let class = region.parts[0].site().owner.and_then(|owner: Symbol| model.owner_of(owner));
        if uses_this
            && self.exits.is_async
            && class.is_some_and(|id| model.is_value_type(model.instance_type(id)))
        {
            return Err(region.refusal_at(
                region.parts[0],
                "an async method of a struct would work on a copy of it",
            ));
        }
        let is_unsafe = own.contains(Modifiers::UNSAFE)
            || region.selection.nodes[0].ancestors().any(|it| it.kind() == Kind::Unsafe);
        let words = [
            (
                "private ",
                self.style.spells_private && region.member.kind() != Kind::GlobalStatement
                    || class.is_some_and(|id| model.is_interface(model.instance_type(id))),
            ),
            ("static ", !uses_this),
            ("readonly ", uses_this && own.contains(Modifiers::READONLY)),
            ("unsafe ", is_unsafe),
            ("async ", self.exits.is_async),
        ];
        Ok(words.into_iter().filter(|&(_, holds)| holds).map(|(word, _)| word).collect())
    }

    fn method(&mut self, name: &str, result: Option<String>) -> Result<Text, EditError> {
        let (document, region) = (self.document, self.region);
        let margin = self.margin_at(region.member.span().start)?;
        let returns = match (self.exits.is_async, &result) {
            (false, _) => result.clone().unwrap_or("void".to_owned()),
            (true, None) => self.speller.named("System.Threading.Tasks", "Task", 0),
            (true, Some(result)) => {
                format!("{}<{result}>", self.speller.named("System.Threading.Tasks", "Task", 1))
            }
        };
        let mut parameters = Vec::new();
        for (variable, modifier) in self.parameters() {
            parameters.push(
                Text::of(format!("{modifier}{} ", self.type_of(variable)?))
                    .then(self.redeclared(variable)?),
            );
        }
        if let (Form::Attempt, Some(ty)) = (self.exits.form, self.exits.result) {
            parameters.push(
                format!("out {} {}", self.spelled(ty, "the result")?, self.result_name()).into(),
            );
        }
        let mut method = Text::of(format!("\n\n{margin}{}{returns} {name}", self.modifiers()?));
        let (type_parameters, constraints) = self.type_parameters();
        if !type_parameters.is_empty() {
            let copies = type_parameters.iter().map(|&it| document.part_of(it).map(Text::of));
            method = method
                .then("<")
                .then(Text::joined(copies.collect::<Result<Vec<_>, _>>()?, ", "))
                .then(">");
        }
        method = method.then("(").then(Text::joined(parameters, ", ")).then(")");
        for clause in constraints {
            method = method
                .then(format!("\n{margin}{}", self.style.indent))
                .then(document.part_of(clause)?);
        }
        let inner = format!("{margin}{}", self.style.indent);
        let body = self.body(&inner, result.is_some())?;
        Ok(method
            .then(format!("{}\n{inner}", self.style.opening(&margin)))
            .then(body)
            .then(format!("\n{margin}}}")))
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

    fn default_of(&self, ty: Ty) -> &'static str {
        let may_warn = ty.nullability() == Nullability::NotAnnotated
            && !self.document.snapshot.model().is_value_type(ty);
        if may_warn { "default!" } else { "default" }
    }

    /// The statements of the method, whose first line gets its indentation from the caller.
    fn body(&mut self, inner: &str, has_result: bool) -> Result<Text, EditError> {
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
        let context = selection.nodes[0].ancestors().find_map(|it| match it.shape() {
            Shape::Checked { is_checked, .. } | Shape::CheckedStatement { is_checked, .. } => {
                Some(is_checked)
            }
            _ => None,
        });
        let Some(is_checked) = context else { return Ok(body) };
        let (word, deeper) = (
            if is_checked { "checked" } else { "unchecked" },
            format!("{inner}{}", self.style.indent),
        );
        let opening = format!("{word}{}\n{deeper}", self.style.opening(inner));
        Ok(Text::of(opening).then(body.reindented(inner, &deeper)).then(format!("\n{inner}}}")))
    }

    /// The `var total = ` of the statement that declares a variable alone, with a value.
    fn head_of_declaration(&self, variable: &Variable) -> Option<(Node<'a>, Span)> {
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

    fn call_site(&mut self, name: &str) -> Result<Text, EditError> {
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
