//! A call as it is written, whether or not its package is there.

use sharpsight_semantic::{Body, Bound, BoundId, Model, Unresolved};

/// The parts of a call that could not be bound, as one into a missing package.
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
            [callee, ref arguments @ ..]
                if failure.name.is_empty()
                    && let Bound::Unresolved { failure, operands } = body.shape(callee) =>
            {
                Some(Self { failure, receiver: operands.first().copied(), arguments })
            }
            [receiver, ref arguments @ ..] if body[receiver].span.end <= failure.site.start => {
                Some(Self { failure, receiver: Some(receiver), arguments })
            }
            _ => Some(Self { failure, receiver: None, arguments: operands }),
        }
    }

    /// The receiver if there is one, and then the arguments.
    pub fn operands(&self) -> Vec<BoundId> {
        self.receiver.iter().chain(self.arguments).copied().collect()
    }
}

/// The name of what a call calls, and its arguments.
pub(crate) fn called<'b>(
    model: &Model,
    body: &'b Body,
    id: BoundId,
) -> Option<(&'static str, &'b [BoundId])> {
    match body.shape(id) {
        Bound::Call { call, arguments, .. } => {
            Some((model.member(call.target.id).name.as_str(), arguments))
        }
        _ => FailedCall::at(body, id).map(|call| (call.failure.name.as_str(), call.arguments)),
    }
}

/// An expression without the conversions around it.
pub(crate) fn unconverted(body: &Body, mut id: BoundId) -> BoundId {
    while let Bound::Convert { operand, .. } | Bound::DelegateCreation { function: operand } =
        body.shape(id)
    {
        id = operand;
    }
    id
}
