//! The new method's modifiers, result and parameters.

use sharpsight_semantic::{Bound, BoundCode, Known, Nullability, Symbol};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape, occurrences};

use super::Writer;
use crate::EditError;
use crate::change::Text;
use crate::code::evaluation::is_changed;
use crate::refactor::extract_method::exits::Form;
use crate::refactor::extract_method::variables::{Variable, uses_shared_parameter};

impl<'a> Writer<'a, '_> {
    pub(super) fn method(&mut self, name: &str, result: Option<String>) -> Result<Text, EditError> {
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

    /// It gives `None` for `void`.
    pub(super) fn result_type(&mut self, code: &BoundCode) -> Result<Option<String>, EditError> {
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

    /// The type parameters of the functions around the code, with their constraints, if it uses any.
    pub(super) fn type_parameters(&self) -> (Vec<Node<'a>>, Vec<Node<'a>>) {
        let model = self.document.snapshot.model();
        let functions = self.region.selection.nodes[0]
            .ancestors()
            .filter(|it| matches!(it.kind(), Kind::Method | Kind::LocalFunction));
        let parts: Vec<_> = functions.flat_map(Node::children).collect();
        let types = self
            .variables
            .iter()
            .map(|it| it.ty)
            .chain(self.exits.result.filter(|_| self.exits.form != Form::Plain));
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
}
