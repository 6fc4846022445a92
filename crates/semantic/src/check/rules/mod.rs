//! The diagnostics, in families. Each file defines its problems and the rules that find them, and
//! each folder is a group of families.
//!
//! To add a diagnostic, edit the one file of its family:
//!
//! 1. Add an entry to its [`problems!`](super::problem::problems) block, with the compiler's code,
//!    a premise and a message.
//! 2. Write a function that calls `check.report(span, YourProblem { .. })`, and list it in the
//!    file's `RULES` as the kind of [`Rule`] that it is.
//!
//! Then test it in the file of the same name in `crates/semantic/tests/semantic/problems`. A new
//! family also needs its two lines in its group's `mod.rs`.
//!
//! A rule must never report valid code. So it keeps quiet where a type is unknown or a node is
//! `broken`: a missing package is the likelier reason.

pub(super) mod attributes;
pub(super) mod declarations;
pub(super) mod expressions;
pub(super) mod features;
pub(super) mod inheritance;
pub(super) mod nullability;
pub(super) mod statements;
mod syntax;
pub(super) mod unused;
pub(super) mod values;
pub(super) mod variables;

use super::bodies::{BodyCheck, Failure};
use super::declarations::{DeclarationCheck, FileCheck};
use crate::{MemberId, TypeId};

const GROUPS: &[&[&[Rule]]] = &[
    declarations::FAMILIES,
    inheritance::FAMILIES,
    attributes::FAMILIES,
    statements::FAMILIES,
    expressions::FAMILIES,
    values::FAMILIES,
    variables::FAMILIES,
    features::FAMILIES,
    nullability::FAMILIES,
];

/// A function that finds problems, by what it is called for.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// Each bound body that parses: code, an initializer, or the types and attributes of a header.
    Body(fn(&mut BodyCheck<'_>)),
    /// Each thing in such a body that the binder could not bind. The rule words the binder's
    /// mistakes that belong to its family, and passes over the others.
    Failure(fn(&mut BodyCheck<'_>, &Failure<'_>)),
    /// The bound `cref`s and `name`s of each doc comment, where the project checks doc comments.
    Doc(fn(&mut BodyCheck<'_>)),
    /// Each file, for what belongs to no type: its `using`s, its namespaces and their order.
    File(fn(&mut FileCheck<'_>)),
    /// Each declaration of a type.
    Type(fn(&mut DeclarationCheck<'_>, TypeId)),
    /// Each declaration of a member.
    Member(fn(&mut DeclarationCheck<'_>, MemberId)),
}

pub(super) fn all() -> impl Iterator<Item = Rule> {
    GROUPS.iter().copied().flatten().copied().flatten().copied()
}
