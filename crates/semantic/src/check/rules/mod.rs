//! The diagnostics, in families. Each file defines its problems and the rules that find them.
//!
//! To add a diagnostic, edit the one file of its family:
//!
//! 1. Add an entry to its [`problems!`](super::problem::problems) block, with the compiler's code,
//!    a premise and a message.
//! 2. Write a function that calls `check.report(span, YourProblem { .. })`, and list it in the
//!    file's `RULES` as the kind of [`Rule`] that it is.
//!
//! Then test it in the file of the same name in `crates/semantic/tests/semantic/problems`. A new
//! family also needs its two lines in this file.
//!
//! A rule must never report valid code. So it keeps quiet where a type is unknown or a node is
//! `broken`: a missing package is the likelier reason.

pub(super) mod assignments;
pub(super) mod calls;
pub(super) mod conversions;
pub(super) mod creation;
pub(super) mod duplicates;
pub(super) mod interfaces;
pub(super) mod jumps;
pub(super) mod locals;
pub(super) mod members;
pub(super) mod names;
pub(super) mod operators;
pub(super) mod overrides;
mod partial_members;

use super::bodies::{BodyCheck, Failure};
use super::declarations::DeclarationCheck;
use crate::{MemberId, TypeId};

const FAMILIES: &[&[Rule]] = &[
    assignments::RULES,
    calls::RULES,
    conversions::RULES,
    creation::RULES,
    duplicates::RULES,
    interfaces::RULES,
    jumps::RULES,
    locals::RULES,
    members::RULES,
    names::RULES,
    operators::RULES,
    overrides::RULES,
    partial_members::RULES,
];

/// A function that finds problems, by what it is called for.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// Each bound body that parses: code, an initializer, or the types and attributes of a header.
    Body(fn(&mut BodyCheck<'_>)),
    /// Each thing in such a body that the binder could not bind. The rule words the binder's
    /// mistakes that belong to its family, and passes over the others.
    Failure(fn(&mut BodyCheck<'_>, &Failure<'_>)),
    /// Each declaration of a type.
    Type(fn(&mut DeclarationCheck<'_>, TypeId)),
    /// Each declaration of a member.
    Member(fn(&mut DeclarationCheck<'_>, MemberId)),
}

pub(super) fn all() -> impl Iterator<Item = Rule> {
    FAMILIES.iter().copied().flatten().copied()
}
