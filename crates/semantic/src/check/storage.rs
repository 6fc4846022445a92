//! Which fields, events and parameters of primary constructors a body reads and writes. Whether one
//! is unused depends on all the bodies that can see it; `rules/unused.rs` draws that conclusion.

use sharpsight_syntax::{Modifiers, Span, UnaryOp};

use super::bodies::BodyCheck;
use crate::declared::Header;
use crate::{
    Access, Bound, BoundId, Constant, ConversionKind, Known, MemberFlags, MemberId, MemberKind,
    Model, Name, RefKind, Symbol, Ty, TypeKind,
};

/// What some code does with a field, an event or a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Touch {
    pub reads: bool,
    pub writes: bool,
}

impl Touch {
    pub const READ: Touch = Touch { reads: true, writes: false };
    pub const BOTH: Touch = Touch { reads: true, writes: true };

    pub fn and(self, other: Touch) -> Touch {
        Touch { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }
}

/// What a body does with the symbols that the compiler may call unused, and the names in it that
/// could not be bound.
pub(super) struct Touches {
    pub symbols: Vec<(Symbol, Touch)>,
    pub unresolved: Vec<(Name, Span)>,
}

impl Touches {
    pub fn of(check: &BodyCheck<'_>) -> Self {
        let mut touches = Touches { symbols: Vec::new(), unresolved: Vec::new() };
        let (model, body) = (check.model, check.body);
        for id in body.descendants() {
            for mention in &body[id].mentions {
                if let Err(failure) = &mention.target {
                    touches.unresolved.push((failure.name, failure.site));
                }
            }
            match body.shape(id) {
                Bound::Member { member, .. } if model.may_be_called_unused(member.id) => {
                    touches.symbols.push((Symbol::Member(member.id), touch_of(check, id)));
                }
                Bound::Variable { symbol: symbol @ Symbol::Parameter { owner, .. }, .. }
                    if owner.is_some_and(|owner| is_primary_constructor(model, owner)) =>
                {
                    let is_target = parent_of(check, id).is_some_and(
                        |parent| matches!(parent, Bound::Assign { target, .. } if target == id),
                    );
                    touches.symbols.push((symbol, Touch { reads: !is_target, writes: true }));
                }
                Bound::Unresolved { failure, .. } if !failure.name.is_empty() => {
                    touches.unresolved.push((failure.name, failure.site));
                }
                Bound::Unary { op: UnaryOp::AddressOf, operand } => {
                    touches.expose(model, body[operand].ty);
                }
                Bound::Call { call, arguments, .. } if is_extern(model, call.target.id) => {
                    for (&argument, binding) in arguments.iter().zip(&call.arguments) {
                        if matches!(binding.ref_kind, RefKind::Ref | RefKind::Out) {
                            touches.expose(model, body[argument].ty);
                        }
                    }
                }
                _ => {}
            }
        }
        touches.add_initialized(check);
        touches.symbols.dedup();
        touches
    }

    /// An initializer writes its field without naming it.
    fn add_initialized(&mut self, check: &BodyCheck<'_>) {
        if check.site.kind == crate::BodyKind::Initializer
            && let Some(owner @ Symbol::Member(id)) = check.site.owner
            && check.model.may_be_called_unused(id)
            && let Bound::Root { parts: &[value, ..] } = check.body.shape(check.body.root)
        {
            self.symbols
                .push((owner, assignment(check, Some(check.model.signature(id).ty), value)));
        }
    }

    /// Native code may use any field of a value whose address it has.
    fn expose(&mut self, model: &Model, ty: Option<Ty>) {
        let mut pending = Vec::from_iter(ty.and_then(|ty| model.definition(ty)));
        let mut seen = Vec::new();
        while let Some(id) = pending.pop() {
            if !model.is_source(id) || seen.contains(&id) {
                continue;
            }
            seen.push(id);
            for field in model.members(id).filter(|&it| model.member(it).kind == MemberKind::Field)
            {
                self.symbols.push((Symbol::Member(field), Touch::BOTH));
                pending.extend(model.definition(model.signature(field).ty));
            }
        }
    }
}

impl Model {
    /// Whether it is an event or a field of the source that no other assembly can reach.
    pub(super) fn may_be_called_unused(&self, id: MemberId) -> bool {
        let member = self.member(id);
        match member.kind {
            MemberKind::Event => self.is_source(member.owner),
            MemberKind::Field => {
                let is_closed = |access| matches!(access, Access::Private | Access::Internal);
                !member.flags.contains(MemberFlags::CONST)
                    && self.is_source(member.owner)
                    && (is_closed(member.access)
                        || self.nesting(member.owner).any(|it| is_closed(self.type_def(it).access)))
            }
            _ => false,
        }
    }
}

pub(super) fn is_extern(model: &Model, id: MemberId) -> bool {
    // The place of a local function is in a tree that is not kept.
    let place = model.place(id).filter(|_| !model.member(id).is_local_function());
    place.is_some_and(|place| Header::of(model.node(place)).modifiers.contains(Modifiers::EXTERN))
}

fn is_primary_constructor(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    member.kind == MemberKind::Constructor && model.primary_constructor(member.owner) == Some(id)
}

fn parent_of<'a>(check: &BodyCheck<'a>, id: BoundId) -> Option<Bound<'a>> {
    check.ancestors(id).next().map(|parent| check.body.shape(parent))
}

/// What the code around a use of a field does with it.
fn touch_of(check: &BodyCheck<'_>, field: BoundId) -> Touch {
    let (model, body) = (check.model, check.body);
    let is_event = matches!(
        body.shape(field),
        Bound::Member { member, .. } if model.member(member.id).kind == MemberKind::Event
    );
    let mut inner = field;
    let mut is_element = false;
    for outer in check.ancestors(field) {
        let is_mutable_struct = || body[inner].ty.is_some_and(|ty| may_change_itself(model, ty));
        match body.shape(outer) {
            Bound::Assign { target, .. } if target == inner && is_element => return Touch::BOTH,
            Bound::Assign { target, value } if target == inner => {
                return assignment(check, body[inner].ty, value);
            }
            // `Changed += handler` goes through the event's accessor, and is no use of its field.
            Bound::CompoundAssign { target, .. } if target == inner && is_event => {
                return Touch::default();
            }
            Bound::CompoundAssign { target, .. } if target == inner => return Touch::BOTH,
            Bound::Unary { op: UnaryOp::SuppressNullable, .. } => {}
            Bound::Unary {
                op:
                    UnaryOp::PreIncrement
                    | UnaryOp::PreDecrement
                    | UnaryOp::PostIncrement
                    | UnaryOp::PostDecrement
                    | UnaryOp::AddressOf,
                ..
            }
            | Bound::Ref { .. }
            | Bound::MakeRef { .. } => return Touch::BOTH,
            // What a call that did not bind does with its operands is not known.
            Bound::Unresolved { .. } | Bound::IndirectCall { .. } => return Touch::BOTH,
            // It may be a target of a deconstruction.
            Bound::Tuple { .. } => is_element = true,
            // To write `origin.X` is to write the struct `origin`.
            Bound::Element { .. } if is_mutable_struct() => {}
            Bound::Member { member, .. } if is_mutable_struct() => {
                if model.member(member.id).kind != MemberKind::Field {
                    return receiver_of(model, member.id);
                }
            }
            Bound::Call { call, receiver, .. }
                if receiver == Some(inner) && is_mutable_struct() =>
            {
                return receiver_of(model, call.target.id);
            }
            Bound::Call { call, arguments, .. } => {
                let mut passed = arguments.iter().zip(&call.arguments);
                let writes = passed.any(|(&argument, binding)| {
                    argument == inner && matches!(binding.ref_kind, RefKind::Ref | RefKind::Out)
                });
                let takes_receiver_by_reference = arguments.first() == Some(&inner)
                    && model
                        .signature(call.target.id)
                        .parameters
                        .first()
                        .is_some_and(|parameter| parameter.ref_kind == RefKind::Ref);
                return Touch { reads: true, writes: writes || takes_receiver_by_reference };
            }
            // An inline array is written through its elements, and through a span of it.
            Bound::ArrayAccess { receiver, .. } if receiver == inner && is_mutable_struct() => {
                return Touch::BOTH;
            }
            Bound::Convert { .. } | Bound::NestedInitializer { .. }
                if body[inner].ty.is_some_and(|ty| {
                    model.is_unknown(ty) || check.names.cx.inline_array_element(ty).is_some()
                }) =>
            {
                return Touch::BOTH;
            }
            _ => break,
        }
        inner = outer;
    }
    Touch::READ
}

/// Whether it is a struct whose own members may write to it.
fn may_change_itself(model: &Model, ty: Ty) -> bool {
    let is_plain_value = model.known(ty).is_some_and(|known| known.keyword().is_some())
        || model.nullable_underlying(ty).is_some();
    !is_plain_value && !model.is_enum(ty) && !model.is_reference_type(ty)
}

/// What a call of one of a struct's members does with the struct.
fn receiver_of(model: &Model, called: MemberId) -> Touch {
    let member = model.member(called);
    let owner = model.type_def(member.owner);
    let writes = owner.kind != TypeKind::Class
        && !member.flags.contains(MemberFlags::READONLY)
        && !owner.flags.contains(crate::TypeFlags::READONLY);
    Touch { reads: true, writes }
}

/// To store a value that was worth computing, or an object that the field keeps alive, counts as a
/// use. To store a constant does not.
fn assignment(check: &BodyCheck<'_>, target: Option<Ty>, value: BoundId) -> Touch {
    let (model, body) = (check.model, check.body);
    let holds_object = target.is_some_and(|ty| {
        model.is_unknown(ty)
            || model.is_pointer(ty)
            || model.is_reference_type(ty) && !model.is(ty, Known::String)
    });
    let mut value = value;
    let reads = loop {
        let node = &body[value];
        match body.shape(value) {
            _ if node.broken => break true,
            _ if holds_object => break node.constant != Some(Constant::Null),
            Bound::InterpolatedString { .. } => break true,
            _ if node.constant.is_some() => break false,
            Bound::Convert { kind: ConversionKind::UserDefined, .. } => break true,
            Bound::Convert { operand, .. } => value = operand,
            Bound::Default { .. } | Bound::Tuple { .. } => break false,
            Bound::Call { call, initializer: None, .. } => {
                let called = model.member(call.target.id);
                break called.kind != MemberKind::Constructor || !called.is_synthesized();
            }
            _ => break true,
        }
    };
    Touch { reads, writes: true }
}
