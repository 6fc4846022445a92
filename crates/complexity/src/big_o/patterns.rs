//! Matches a value against a pattern, whose variables are then that value or parts of it.

use sharpsight_semantic::{Bound, BoundId};

use super::values::{Operand, Value};
use super::walker::Walker;

impl Walker<'_> {
    /// Does some work in which a placeholder stands for a value.
    pub fn with_placeholder<T>(&mut self, value: Value, work: impl FnOnce(&mut Self) -> T) -> T {
        self.placeholders.push(value);
        let result = work(self);
        self.placeholders.pop();
        result
    }

    /// Evaluates `tested`, and then the patterns, arms or sections that it is matched against.
    pub fn matching(&mut self, tested: BoundId, parts: &[BoundId]) -> Value {
        let mut value = self.visit(tested);
        if self.code.size_kind(tested).is_some() {
            value.size = Some(self.size(tested, &value));
        }
        self.with_placeholder(value, |walker| {
            parts.iter().map(|&part| walker.visit(part)).reduce(Value::either).unwrap_or_default()
        })
    }

    /// The tested value is the innermost placeholder.
    pub fn pattern(&mut self, shape: Bound) {
        let tested = self.placeholders.last().cloned().unwrap_or_default();
        let designation = match shape {
            Bound::DeclarationPattern { designation, .. } | Bound::VarPattern { designation } => {
                Some(designation)
            }
            Bound::RecursivePattern { source, subpatterns, designation, .. } => {
                for &part in source.iter().chain(subpatterns) {
                    self.visit(part);
                }
                designation
            }
            Bound::Subpattern { path, pattern } => {
                let mut part = if path.is_empty() { Value::default() } else { tested };
                for &member in path {
                    part = self.with_placeholder(part, |walker| walker.visit(member));
                }
                self.with_placeholder(part, |walker| walker.visit(pattern));
                return;
            }
            Bound::ListPattern { count, element, patterns, designation } => {
                self.visit_if_any(count);
                let element = self.visit(element);
                for &pattern in patterns {
                    let is_slice = matches!(self.code.shape(pattern), Bound::SlicePattern { .. });
                    let value = if is_slice { &tested } else { &element };
                    self.with_placeholder(value.clone(), |walker| walker.visit(pattern));
                }
                designation
            }
            Bound::SlicePattern { slice, pattern } => {
                self.visit(slice);
                let rest = self.slice(slice, &Operand { node: slice, value: tested });
                self.with_placeholder(rest, |walker| walker.visit(pattern));
                return;
            }
            _ => None,
        };
        match designation {
            Some(variable) if self.code.is_declaration(variable) => self.declare(variable, tested),
            other => drop(self.with_placeholder(Value::default(), |it| it.visit_if_any(other))),
        }
    }
}
