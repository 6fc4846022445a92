//! The parts of a call that could not be bound, as one into a missing package.

use sharpsight_semantic::{Body, Bound, BoundId, Unresolved};

pub(crate) struct FailedCall<'b> {
    pub failure: &'b Unresolved,
    pub receiver: Option<BoundId>,
    pub arguments: &'b [BoundId],
}

impl<'b> FailedCall<'b> {
    /// A use of a member with no arguments counts too. Where not even the method's name is found,
    /// the binder leaves a node for that name inside a nameless one for the call.
    pub fn at(body: &'b Body, id: BoundId) -> Option<Self> {
        let Bound::Unresolved { failure, operands } = body.shape(id) else { return None };
        match *operands {
            [callee, ref arguments @ ..] if failure.name.is_empty() => {
                let Bound::Unresolved { failure, operands } = body.shape(callee) else {
                    return None;
                };
                Some(Self { failure, receiver: operands.first().copied(), arguments })
            }
            [receiver, ref arguments @ ..] if body[receiver].span.end <= failure.site.start => {
                Some(Self { failure, receiver: Some(receiver), arguments })
            }
            _ => Some(Self { failure, receiver: None, arguments: operands }),
        }
    }
}
