//! Whether one function can stand in for another, as far as null goes: an override for its base, an
//! implementation for an interface's member, or a method for a delegate. It must take all that the
//! other takes, and give nothing that the other does not.

use super::attributes::contract_of;
use super::contracts::{Contract, Marks};
use super::fitting::{declared_state, fits_inside, is_alike_inside, limited, refusal};
use super::state::Null;
use crate::model::Cx;
use crate::{MemberId, Model, Name, Nullability, RefKind, Signature, Ty};

/// Where the annotations of two types disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    /// `string?` and `string`, or the attributes on the two.
    Outer,
    /// `List<string?>` and `List<string>`.
    Inner,
}

/// The types and the attributes of a function.
pub(crate) struct Terms {
    signature: Signature,
    contract: Contract,
}

/// A parameter or a result.
#[derive(Clone, Copy)]
struct Channel {
    ty: Ty,
    marks: Marks,
}

impl Terms {
    /// `signature` is that of `member`, with its type arguments put in.
    pub fn new(m: &Model, member: Option<MemberId>, signature: Signature) -> Terms {
        let contract = member.map(|id| contract_of(m, id)).unwrap_or_default();
        Terms { signature, contract }
    }

    /// Leaves out the first parameter, which the receiver of an extension method fills.
    pub(super) fn without_receiver(mut self) -> Terms {
        self.signature.parameters.drain(..self.signature.parameters.len().min(1));
        self.contract.parameters.drain(..self.contract.parameters.len().min(1));
        self
    }

    pub fn never_returns(&self) -> bool {
        self.contract.result.marks.contains(Marks::STOPS)
    }

    fn result(&self) -> Channel {
        Channel { ty: self.signature.ty, marks: self.contract.result.marks }
    }

    fn parameter(&self, position: usize) -> Channel {
        let marks = self.contract.parameters.get(position).map_or(Marks::empty(), |it| it.marks);
        Channel { ty: self.signature.parameters[position].ty, marks }
    }

    /// Whether `[NotNullIfNotNull]` names a parameter to which `wanted` never passes null.
    fn has_sure_input(&self, inputs: &[Name], wanted: &Terms) -> bool {
        std::iter::zip(&self.signature.parameters, &wanted.signature.parameters).any(
            |(own, other)| {
                inputs.contains(&own.name) && other.ty.nullability() != Nullability::Annotated
            },
        )
    }

    /// Whether the result may be what that of `wanted` may not.
    pub fn result_conflict(&self, cx: Cx<'_>, wanted: &Terms) -> Option<Level> {
        let mut own = self.result();
        if self.has_sure_input(&self.contract.result.not_null_if, wanted) {
            own.marks |= Marks::NOT_NULL;
        }
        let is_variable = self.signature.ref_kind == RefKind::Ref;
        conflict(cx, if is_variable { RefKind::Ref } else { RefKind::Out }, own, wanted.result())
    }

    /// Whether a property's setter refuses what that of `wanted` takes.
    pub fn setter_conflict(&self, cx: Cx<'_>, wanted: &Terms) -> Option<Level> {
        let inward = |it: Channel| Channel { marks: it.marks & Marks::ON_INPUT, ..it };
        conflict(cx, RefKind::None, inward(self.result()), inward(wanted.result()))
    }

    pub fn parameter_conflicts(&self, cx: Cx<'_>, wanted: &Terms) -> Vec<(Name, Level)> {
        let mut conflicts = Vec::new();
        let pairs = std::iter::zip(&self.signature.parameters, &wanted.signature.parameters);
        for (position, (parameter, _)) in pairs.enumerate() {
            let mut own = self.parameter(position);
            if let Some(promises) = self.contract.parameters.get(position)
                && self.has_sure_input(&promises.not_null_if, wanted)
            {
                own.marks |= Marks::NOT_NULL;
            }
            let level = conflict(cx, parameter.ref_kind, own, wanted.parameter(position));
            conflicts.extend(level.map(|level| (parameter.name, level)));
        }
        conflicts
    }
}

fn conflict(cx: Cx<'_>, ref_kind: RefKind, own: Channel, wanted: Channel) -> Option<Level> {
    let m = cx.m;
    if m.is_unknown(own.ty) || m.is_unknown(wanted.ty) {
        return None;
    }
    let (inner_fits, outer_fits) = match ref_kind {
        RefKind::Out => (fits_inside(cx, own.ty, wanted.ty), gives_no_more(m, own, wanted)),
        RefKind::Ref => (
            is_alike_inside(m, own.ty, wanted.ty),
            takes_as_much(m, own, wanted) && gives_no_more(m, own, wanted),
        ),
        _ => (
            fits_inside(cx, wanted.ty, own.ty),
            takes_as_much(m, own, wanted) && tells_as_much(own.marks, wanted.marks),
        ),
    };
    if !inner_fits {
        return Some(Level::Inner);
    }
    (!outer_fits && !(own.marks | wanted.marks).contains(Marks::UNSURE)).then_some(Level::Outer)
}

fn takes_as_much(m: &Model, own: Channel, wanted: Channel) -> bool {
    let passed = if wanted.marks.contains(Marks::ALLOW_NULL) {
        limited(m, wanted.ty, Null::MaybeDefault)
    } else if wanted.marks.contains(Marks::DISALLOW_NULL) {
        Null::Never
    } else {
        declared_state(m, wanted.ty)
    };
    refusal(m, own.ty, own.marks, passed).is_none()
}

/// Whether the caller learns as much about an argument that it has passed by value.
fn tells_as_much(own: Marks, wanted: Marks) -> bool {
    (own.contains(Marks::NOT_NULL) || !wanted.contains(Marks::NOT_NULL))
        && (wanted.contains(Marks::MAYBE_NULL) || !own.contains(Marks::MAYBE_NULL))
}

fn gives_no_more(m: &Model, own: Channel, wanted: Channel) -> bool {
    [true, false].into_iter().all(|outcome| {
        let given = if own.marks.contains(Marks::not_null_when(outcome)) {
            Null::Never
        } else if own.marks.contains(Marks::maybe_null_when(outcome)) {
            limited(m, own.ty, Null::MaybeDefault)
        } else {
            declared_state(m, own.ty)
        };
        refusal(m, wanted.ty, wanted.marks.for_outcome(outcome).inward(), given).is_none()
    })
}
