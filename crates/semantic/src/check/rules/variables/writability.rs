//! Whether an expression is a variable that may be written (the standard's "Variables").
//!
//! A field of a struct is part of the variable that holds the struct. So `origin.X = 1` is refused
//! for whatever reason `origin = ...` would be, and the search goes down the chain of receivers.

use sharpsight_syntax::{AccessorKind, Modifiers, Shape, UnaryOp};

use super::declared::{Keeper, Variables, primary_owner};
use crate::check::bodies::BodyCheck;
use crate::declared::Header;
use crate::{
    BodyKind, Bound, BoundId, ConversionKind, MemberFlags, MemberId, MemberKind, Name, RefKind,
    Role, Symbol, Ty, TyKind, TypeFlags, TypeKind,
};

/// What the construct around an expression does with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Assign,
    /// `++` or `--`
    Step,
    /// It is passed by `ref` or `out`, or a `ref` local refers to it.
    Ref,
    /// It is passed by `in`, or a `ref readonly` refers to it.
    ReadOnlyRef,
    RefReturn,
}

impl Need {
    pub fn is_reference(self) -> bool {
        !matches!(self, Need::Assign | Need::Step)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    NoVariable,
    Constant(MemberId),
    /// A property, which has no address, or the result of a call.
    Copy(Option<MemberId>),
    Unboxed,
    Method(Name),
    This,
    ReadOnlyField(MemberId),
    /// An `in` parameter, or what is returned by `ref readonly`.
    ReadOnlyReference(Name),
    Kept(Name, Keeper),
    PrimaryParameter(Name),
    NoSetter(MemberId),
    AnonymousMember(Name),
    InitOnly(MemberId),
    InaccessibleSetter(MemberId),
    /// A protected setter, through a receiver of another type than the one around.
    ForeignSetter(MemberId),
}

#[derive(Clone, Copy)]
pub(super) struct Refusal {
    pub obstacle: Obstacle,
    /// Whether the obstacle lies in a receiver, of which the expression is a part.
    pub is_in_receiver: bool,
    /// The expression that has the obstacle.
    pub at: BoundId,
}

/// One step down the chain of receivers.
enum Verdict {
    Allowed,
    Refused(Obstacle),
    AsReceiver(BoundId),
}

pub(super) struct Writability<'c, 'a> {
    pub check: &'c BodyCheck<'a>,
    pub variables: &'c Variables,
    pub need: Need,
}

impl Writability<'_, '_> {
    /// Why an expression cannot be used as is needed. What could not be bound is never refused.
    pub fn refusal(&self, id: BoundId) -> Option<Refusal> {
        let mut at = id;
        loop {
            match self.verdict(at, at != id) {
                Verdict::Allowed => return None,
                Verdict::Refused(obstacle) => {
                    return Some(Refusal { obstacle, is_in_receiver: at != id, at });
                }
                Verdict::AsReceiver(receiver) => at = receiver,
            }
        }
    }

    fn writes(&self) -> bool {
        self.need != Need::ReadOnlyRef
    }

    fn verdict(&self, id: BoundId, is_receiver: bool) -> Verdict {
        let (model, body) = (self.check.model, self.check.body);
        match body.shape(id) {
            Bound::Variable { .. } if body[id].constant.is_some() => {
                Verdict::Refused(Obstacle::NoVariable)
            }
            Bound::Variable { symbol, .. } => self.variable(id, symbol),
            Bound::Member { member, receiver, .. } => match model.member(member.id).kind {
                MemberKind::Field => self.field(id, member.id, receiver),
                MemberKind::Property => self.property(id, member.id, receiver, is_receiver),
                _ => Verdict::Allowed,
            },
            Bound::Call { call, receiver, .. } if call.role == Role::Index => {
                self.property(id, call.target.id, receiver, is_receiver)
            }
            Bound::CountedAccess { receiver, call, .. } => match body.shape(call) {
                Bound::Call { call, .. } if call.role == Role::Index => {
                    self.property(id, call.target.id, Some(receiver), is_receiver)
                }
                _ => Verdict::Refused(Obstacle::NoVariable),
            },
            Bound::Call { call, .. } => self.returned(call.target.id).unwrap_or_else(|| {
                let is_copy = is_receiver && call.role == Role::Name;
                let copy = Obstacle::Copy(Some(call.target.id));
                Verdict::Refused(if is_copy { copy } else { Obstacle::NoVariable })
            }),
            Bound::Element { name, receiver, .. } => {
                match body[receiver].ty.map(|it| model.kind(it)) {
                    Some(TyKind::Anonymous(_)) if is_receiver || self.need.is_reference() => {
                        Verdict::Refused(Obstacle::Copy(None))
                    }
                    // It is set by the initializer of a `with`.
                    Some(TyKind::Anonymous(_))
                        if matches!(body.shape(receiver), Bound::Placeholder) =>
                    {
                        Verdict::Allowed
                    }
                    Some(TyKind::Anonymous(_)) => Verdict::Refused(Obstacle::AnonymousMember(name)),
                    _ => Verdict::AsReceiver(receiver),
                }
            }
            Bound::This => self.this(id),
            Bound::Convert { kind: ConversionKind::Unboxing, .. } => {
                Verdict::Refused(Obstacle::Unboxed)
            }
            Bound::MethodReference { method, .. } => {
                Verdict::Refused(Obstacle::Method(model.member(method.id).name))
            }
            shape if self.is_plain_value(shape) && !body[id].broken => {
                Verdict::Refused(Obstacle::NoVariable)
            }
            _ => Verdict::Allowed,
        }
    }

    fn is_plain_value(&self, shape: Bound<'_>) -> bool {
        match shape {
            Bound::Unary { op, .. } => {
                !matches!(op, UnaryOp::Dereference | UnaryOp::SuppressNullable)
            }
            Bound::Conditional { then: value, .. } | Bound::Assign { value, .. } => {
                let mut parts = self.check.body.subtree(value).take(2);
                !parts.any(|part| matches!(self.check.body.shape(part), Bound::Ref { .. }))
            }
            Bound::Convert { is_cast, .. } => is_cast,
            _ => matches!(
                shape,
                Bound::Literal
                    | Bound::Default { .. }
                    | Bound::InterpolatedString { .. }
                    | Bound::Binary { .. }
                    | Bound::As { .. }
                    | Bound::Is { .. }
                    | Bound::Await { .. }
                    | Bound::Tuple { .. }
                    | Bound::TypeOf { .. }
                    | Bound::NameOf { .. }
                    | Bound::ArrayCreation { .. }
                    | Bound::SwitchExpression { .. }
                    | Bound::ConditionalAccess { .. }
                    | Bound::CompoundAssign { .. }
            ),
        }
    }

    fn variable(&self, id: BoundId, symbol: Symbol) -> Verdict {
        let (Symbol::Local { name, .. }
        | Symbol::LambdaParameter { name, .. }
        | Symbol::Parameter { name, .. }) = symbol
        else {
            return Verdict::Allowed;
        };
        let declared = self.variables.get(self.check, symbol);
        Verdict::Refused(match (declared.ref_kind, declared.keeper) {
            _ if !self.writes() => return Verdict::Allowed,
            (RefKind::Ref | RefKind::Out, _) => return Verdict::Allowed,
            (_, Some(keeper)) => Obstacle::Kept(name, keeper),
            (RefKind::None, _) => match primary_owner(self.check, symbol) {
                Some(_) => return self.primary_parameter(id, name),
                None => return Verdict::Allowed,
            },
            _ if matches!(symbol, Symbol::Local { .. }) => Obstacle::NoVariable,
            _ => Obstacle::ReadOnlyReference(name),
        })
    }

    /// In a member, a parameter of the primary constructor is a field.
    fn primary_parameter(&self, id: BoundId, name: Name) -> Verdict {
        let check = self.check;
        if !matches!(check.site.kind, BodyKind::Code { .. })
            || is_construction(check)
            || is_in_function(check, id)
        {
            Verdict::Allowed
        } else if is_in_read_only_struct(check) {
            Verdict::Refused(Obstacle::PrimaryParameter(name))
        } else if is_read_only_member(check) {
            Verdict::Refused(Obstacle::This)
        } else {
            Verdict::Allowed
        }
    }

    fn this(&self, id: BoundId) -> Verdict {
        let check = self.check;
        let is_class = check.body[id].ty.is_some_and(|ty| check.model.is_reference_type(ty));
        let is_read_only = self.writes()
            && (is_in_read_only_struct(check) || is_read_only_member(check))
            && !is_construction(check);
        if is_class || is_read_only { Verdict::Refused(Obstacle::This) } else { Verdict::Allowed }
    }

    fn field(&self, id: BoundId, field: MemberId, receiver: Option<BoundId>) -> Verdict {
        let flags = self.check.model.member(field).flags;
        if flags.contains(MemberFlags::CONST) {
            return Verdict::Refused(Obstacle::Constant(field));
        }
        if let Some(verdict) = self.returned(field) {
            return verdict;
        }
        if flags.contains(MemberFlags::READONLY)
            && self.writes()
            && !may_initialize(self.check, id, field, receiver)
        {
            return Verdict::Refused(Obstacle::ReadOnlyField(field));
        }
        self.through(receiver)
    }

    /// The verdict on a member that gives a reference, and not a value.
    fn returned(&self, member: MemberId) -> Option<Verdict> {
        let model = self.check.model;
        match model.signature(member).ref_kind {
            RefKind::None => None,
            RefKind::RefReadonly | RefKind::In if self.writes() => {
                Some(Verdict::Refused(Obstacle::ReadOnlyReference(model.member(member).name)))
            }
            _ => Some(Verdict::Allowed),
        }
    }

    /// Only a struct is changed along with its member.
    fn through(&self, receiver: Option<BoundId>) -> Verdict {
        let is_struct = |ty| self.check.model.is_value_type(ty);
        match receiver {
            Some(receiver) if self.check.body[receiver].ty.is_some_and(is_struct) => {
                Verdict::AsReceiver(receiver)
            }
            _ => Verdict::Allowed,
        }
    }

    fn property(
        &self,
        id: BoundId,
        property: MemberId,
        receiver: Option<BoundId>,
        is_receiver: bool,
    ) -> Verdict {
        let (check, model) = (self.check, self.check.model);
        if let Some(verdict) = self.returned(property) {
            return verdict;
        }
        if is_receiver || self.need.is_reference() {
            return Verdict::Refused(Obstacle::Copy(Some(property)));
        }
        if let Some(obstacle) = super::setters::obstacle(check, id, property, receiver) {
            return Verdict::Refused(obstacle);
        }
        let keeps_receiver = model.is_in_extension_block(property)
            || super::setters::is_read_only(model, property, AccessorKind::Set);
        if keeps_receiver { Verdict::Allowed } else { self.through(receiver) }
    }
}

/// The member whose code the body is.
pub(super) fn own_member(check: &BodyCheck<'_>) -> Option<MemberId> {
    match check.site.owner {
        Some(Symbol::Member(member)) => Some(member),
        _ => None,
    }
}

/// Whether a lambda, a query's clause or a local function lies around a node.
pub(super) fn is_in_function(check: &BodyCheck<'_>, id: BoundId) -> bool {
    function_around(check, id).is_some()
}

pub(super) fn function_around(check: &BodyCheck<'_>, id: BoundId) -> Option<BoundId> {
    check.ancestors(id).find(|&outer| check.body.shape(outer).is_function())
}

pub(super) fn is_init_accessor(check: &BodyCheck<'_>) -> bool {
    let BodyKind::Code { accessor: Some(accessor) } = check.site.kind else { return false };
    matches!(check.tree.node(accessor).shape(), Shape::Accessor { kind: AccessorKind::Init, .. })
}

/// Whether the body is a constructor, an initializer or an `init` accessor.
pub(super) fn is_construction(check: &BodyCheck<'_>) -> bool {
    check.site.kind == BodyKind::Initializer
        || is_init_accessor(check)
        || own_member(check)
            .is_some_and(|it| check.model.member(it).kind == MemberKind::Constructor)
}

fn is_in_read_only_struct(check: &BodyCheck<'_>) -> bool {
    check.names.cx.within.is_some_and(|ty| {
        let def = check.model.type_def(ty);
        def.kind == TypeKind::Struct && def.flags.contains(TypeFlags::READONLY)
    })
}

/// Whether the body is that of a member or an accessor that is marked `readonly`.
pub(super) fn is_read_only_member(check: &BodyCheck<'_>) -> bool {
    let BodyKind::Code { accessor } = check.site.kind else { return false };
    let mut declarations = accessor.into_iter().chain([check.site.place.node]);
    declarations.any(|it| Header::of(check.tree.node(it)).modifiers.contains(Modifiers::READONLY))
}

/// Whether the use of a member at `id` sets up the very object, or type, that is being made.
pub(super) fn may_initialize(
    check: &BodyCheck<'_>,
    id: BoundId,
    member: MemberId,
    receiver: Option<BoundId>,
) -> bool {
    let model = check.model;
    let Some(writer) = own_member(check).map(|writer| model.member(writer)) else { return false };
    let member = model.member(member);
    // Without a receiver, an instance member has an error of another family.
    let is_own = receiver.is_none_or(|it| matches!(check.body.shape(it), Bound::This));
    is_construction(check)
        && writer.owner == member.owner
        && writer.is_static() == member.is_static()
        && (member.is_static() || is_own)
        && !is_in_function(check, id)
}

/// The type before the dot of a member or an indexer.
pub(super) fn receiver_type(check: &BodyCheck<'_>, id: BoundId) -> Option<Ty> {
    match check.body.shape(id) {
        Bound::Member { receiver, .. } | Bound::Call { receiver, .. } => check.body[receiver?].ty,
        _ => None,
    }
}
