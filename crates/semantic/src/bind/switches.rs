//! The `switch` statement (the standard's "The switch statement").

use sharpsight_syntax::{List, Node, Shape};

use super::Binder;
use crate::{BoundId, BoundKind, Children, Known, Ty, TyList};

impl<'t> Binder<'_, 't> {
    pub(super) fn switch_statement(
        &mut self,
        node: Node<'t>,
        tested: Node<'t>,
        sections: List<'t>,
    ) -> BoundId {
        let value = self.governing_value(tested);
        let ty = self.type_of(value);
        let outer_type = self.switch_type.replace(ty);
        // The statements of all sections form one block.
        self.declare_local_functions(sections.iter().flat_map(Node::children));
        let mut parts = vec![value];
        for section in sections {
            if let Shape::SwitchSection { labels, statements } = section.shape() {
                let mut lines: Children =
                    labels.iter().map(|label| self.switch_label(label, ty)).collect();
                lines.extend(statements.iter().map(|statement| self.statement(statement)));
                parts.push(self.add_statement(BoundKind::SwitchSection, section, lines));
            }
        }
        self.switch_type = outer_type;
        self.add_statement(BoundKind::Switch, node, parts)
    }

    /// Binds `case pattern when guard:` or `default:`.
    fn switch_label(&mut self, label: Node<'t>, tested: Ty) -> BoundId {
        let mut tests = Children::new();
        if let Shape::SwitchLabel { pattern, guard } = label.shape() {
            tests.extend(pattern.map(|pattern| self.pattern(pattern, tested)));
            tests.extend(guard.map(|guard| self.condition(guard)));
        }
        let kind = if tests.is_empty() { BoundKind::DefaultLabel } else { BoundKind::CaseLabel };
        self.add_statement(kind, label, tests)
    }

    /// Binds the tested value. If its type declares exactly one implicit conversion to an integer
    /// or a string, the `switch` tests the result of that.
    fn governing_value(&mut self, tested: Node<'t>) -> BoundId {
        let m = self.m;
        let value = self.settled(tested);
        let own = m.strip_nullable(self.type_of(value));
        let is_governing = |ty: Ty| {
            m.known(m.strip_nullable(ty))
                .is_some_and(|known| known == Known::String || known.range().is_some())
        };
        if is_governing(own) {
            return value;
        }
        let targets: TyList = m
            .class_chain(own)
            .flat_map(|ty| self.cx.declared_in(ty, "op_Implicit".into()))
            .map(|operator| m.type_of(&operator))
            .filter(|&ty| is_governing(ty))
            .collect();
        match targets[..] {
            [only] if self.conversion(value, only).is_some() => self.convert(value, only),
            _ => value,
        }
    }
}
