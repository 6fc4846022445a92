//! A call as it is written, whether or not its package is there.

use sharpsight_semantic::{Body, Bound, BoundId, Unresolved};

/// What a call that did not bind looked for, and its operands: the receiver if there is one, and
/// then the arguments.
pub(crate) fn unbound_call(body: &Body, id: BoundId) -> Option<(&Unresolved, Vec<BoundId>)> {
    let Bound::Unresolved { failure, operands } = body.shape(id) else { return None };
    // Where the receiver's type is unknown, `x.Save` fails first, as the first operand of a call
    // that has no name.
    if let [callee, arguments @ ..] = operands
        && failure.name.is_empty()
        && let Bound::Unresolved { failure, operands: receiver } = body.shape(*callee)
    {
        return Some((failure, [receiver, arguments].concat()));
    }
    Some((failure, operands.to_vec()))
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
