//! How far a reference, or a ref struct that holds one, may travel (the standard's "Safe context
//! constraint" and "Ref safe contexts").
//!
//! Where the answer rests on what is not known, the lifetime that is given is one that the value
//! has at most, and it is not `is_exact`. Such a value can be blamed for being too short-lived, but
//! no other for being shorter-lived than it.

use rustc_hash::FxHashMap;
use sharpsight_metadata::ParameterFlags;
use sharpsight_syntax::{LanguageVersion, Modifiers, UnaryOp};

use super::declared::{Variables, primary_owner};
use super::references::referent;
use super::writability::{is_construction, own_member};
use crate::check::bodies::BodyCheck;
use crate::check::rules::features::frameworks::runtime_lacks;
use crate::declared::{Header, each, has_attribute};
use crate::model::Cx;
use crate::{
    Bound, BoundId, Call, ConversionKind, Known, MemberId, MemberKind, Name, Origin, Parameter,
    RefKind, Symbol,
};

/// How narrow a context is. Each block within the function's own adds one.
pub(super) type Depth = usize;
const CALLER: Depth = 0;
/// It may be returned, and not stored in a variable of the caller.
pub(super) const RETURN_ONLY: Depth = 1;
const FUNCTION: Depth = 2;

/// Longer chains of calls than this are not followed.
const LONGEST_CHAIN: u32 = 64;

/// What keeps a lifetime short.
#[derive(Clone, Copy)]
pub(super) enum Limit {
    /// A ref struct in a variable.
    Held(Name),
    StackAlloc,
    Collection,
    Local(Name),
    RefLocal(Name),
    Parameter(Name),
    ScopedParameter(Name),
    RefParameter(Name),
    This,
    Temporary,
    /// The result of a call may hold what is passed for a parameter.
    Result(MemberId, Name),
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub at: BoundId,
    pub limit: Limit,
    /// Whether what escapes is a field of the expression.
    pub is_part: bool,
}

#[derive(Clone)]
pub(super) struct Lifetime {
    pub depth: Depth,
    pub is_exact: bool,
    /// The origin of the limit, and then each call that it passes through.
    pub trail: Vec<Link>,
}

impl Lifetime {
    pub const UNLIMITED: Lifetime = Lifetime { depth: CALLER, is_exact: true, trail: Vec::new() };
    const UNKNOWN: Lifetime = Lifetime { depth: CALLER, is_exact: false, trail: Vec::new() };

    fn limited(depth: Depth, at: BoundId, limit: Limit) -> Self {
        Lifetime { depth, is_exact: true, trail: vec![Link { at, limit, is_part: false }] }
    }

    fn shorter(self, other: Lifetime) -> Lifetime {
        let is_exact = self.is_exact && other.is_exact;
        Lifetime { is_exact, ..if other.depth > self.depth { other } else { self } }
    }

    /// The same lifetime, blamed on the variable that has taken it on.
    fn as_of(&self, at: BoundId, limit: Limit) -> Lifetime {
        Lifetime { is_exact: self.is_exact, ..Lifetime::limited(self.depth, at, limit) }
    }
}

/// What is known of the locals of a body, as far as they have been declared.
#[derive(Default)]
pub(super) struct Locals {
    pub variables: Variables,
    pub declarations: FxHashMap<Symbol, BoundId>,
    pub values: FxHashMap<Symbol, Lifetime>,
    pub references: FxHashMap<Symbol, Lifetime>,
}

#[derive(Clone, Copy)]
pub(super) struct Lifetimes<'c, 'a> {
    check: &'c BodyCheck<'a>,
    locals: &'c Locals,
    chain: u32,
}

/// Whether a compilation has the rules of C# 11, by which a ref struct may hold a `ref` argument.
fn has_ref_fields(cx: Cx<'_>) -> bool {
    cx.at_least(LanguageVersion::CSharp11) || !runtime_lacks(cx, "ByRefFields")
}

impl<'c, 'a> Lifetimes<'c, 'a> {
    pub fn new(check: &'c BodyCheck<'a>, locals: &'c Locals) -> Self {
        Self { check, locals, chain: 0 }
    }

    pub fn is_ref_struct(self, id: BoundId) -> bool {
        self.check.body[id].ty.is_some_and(|ty| self.check.model.is_ref_struct(ty))
    }

    /// The context of the block around a node.
    pub fn block_of(self, id: BoundId) -> Lifetime {
        let around = self.check.ancestors(id).map(|outer| self.check.body.shape(outer));
        let own = around
            .take_while(|it| !matches!(it, Bound::Lambda { .. } | Bound::LocalFunction { .. }));
        let blocks = own.filter(|it| matches!(it, Bound::Block { .. })).count();
        Lifetime::limited(FUNCTION + blocks.saturating_sub(1), id, Limit::Temporary)
    }

    /// How long the value of an expression is safe.
    pub fn of_value(mut self, id: BoundId) -> Lifetime {
        let (model, body) = (self.check.model, self.check.body);
        self.chain += 1;
        if body[id].broken || self.chain > LONGEST_CHAIN {
            return Lifetime::UNKNOWN;
        }
        if !self.is_ref_struct(id) {
            let is_unknown = body[id].ty.is_some_and(|ty| model.is_unknown(ty));
            return if is_unknown { Lifetime::UNKNOWN } else { Lifetime::UNLIMITED };
        }
        match body.shape(id) {
            Bound::Default { .. } | Bound::Literal => Lifetime::UNLIMITED,
            Bound::StackAlloc { .. } => Lifetime::limited(FUNCTION, id, Limit::StackAlloc),
            Bound::Collection { elements, creation: None } => self.of_collection(id, elements),
            Bound::Variable { symbol, .. } => self.held_by(id, symbol),
            Bound::This if is_construction(self.check) => {
                Lifetime::limited(RETURN_ONLY, id, Limit::Held("this".into()))
            }
            Bound::This => Lifetime::UNLIMITED,
            Bound::Member { member, receiver, .. } => match model.member(member.id).kind {
                MemberKind::Field => receiver.map_or(Lifetime::UNLIMITED, |it| self.of_value(it)),
                _ => self.of_receiver(receiver),
            },
            Bound::Call { call, receiver, arguments, initializer } => {
                let values = initializer.into_iter().flat_map(|it| body.children(it));
                let result = self.of_result(id, call, receiver, arguments);
                values.fold(result, |so_far, element| match body.shape(element) {
                    Bound::Assign { value, .. } if referent(self.check, value).is_none() => {
                        so_far.shorter(self.of_value(value))
                    }
                    _ => so_far.shorter(Lifetime::UNKNOWN),
                })
            }
            Bound::CountedAccess { receiver, .. } => self.of_receiver(Some(receiver)),
            Bound::Convert {
                kind: ConversionKind::Span | ConversionKind::Identity,
                operand,
                ..
            } => self.of_value(operand),
            Bound::Ref { variable: inner }
            | Bound::Unary { op: UnaryOp::SuppressNullable, operand: inner } => {
                self.of_value(inner)
            }
            Bound::Conditional { then, otherwise, .. } => {
                self.of_value(then).shorter(self.of_value(otherwise))
            }
            _ => Lifetime::UNKNOWN,
        }
    }

    /// The compiler keeps `[1, 2]` in the assembly if it is a `ReadOnlySpan` of plain constants.
    fn of_collection(self, id: BoundId, elements: &[BoundId]) -> Lifetime {
        let (model, body) = (self.check.model, self.check.body);
        if elements.is_empty() {
            return Lifetime::UNLIMITED;
        }
        if body[id].ty.is_some_and(|ty| model.is(ty, Known::ReadOnlySpan))
            && elements.iter().all(|&element| body[element].constant.is_some())
        {
            return Lifetime::UNKNOWN;
        }
        self.block_of(id).as_of(id, Limit::Collection)
    }

    fn held_by(self, id: BoundId, symbol: Symbol) -> Lifetime {
        match symbol {
            Symbol::Local { name, .. } => match self.locals.values.get(&symbol) {
                Some(lifetime) => lifetime.as_of(id, Limit::Held(name)),
                None => Lifetime::UNKNOWN,
            },
            _ => match self.own_parameter(symbol) {
                Some((Parameter { name, ref_kind: RefKind::None, .. }, true)) => {
                    Lifetime::limited(FUNCTION, id, Limit::Held(name))
                }
                Some((Parameter { name, ref_kind: RefKind::Out, .. }, _)) => {
                    let depth =
                        if has_ref_fields(self.check.names.cx) { RETURN_ONLY } else { CALLER };
                    Lifetime::limited(depth, id, Limit::Held(name))
                }
                Some(_) => Lifetime::UNLIMITED,
                None => Lifetime::UNKNOWN,
            },
        }
    }

    /// A parameter of the code, and whether it is `scoped`.
    fn own_parameter(self, symbol: Symbol) -> Option<(Parameter, bool)> {
        let Symbol::Parameter { name, owner: Some(owner) } = symbol else { return None };
        let parameters = &self.check.model.signature(owner).parameters;
        let position = parameters.iter().position(|parameter| parameter.name == name)?;
        let is_scoped = self.is_scoped(owner, position)?;
        primary_owner(self.check, symbol).is_none().then_some((parameters[position], is_scoped))
    }

    /// Whether a parameter is `scoped`. It is not known where `[UnscopedRef]` may change that.
    pub fn is_scoped(self, member: MemberId, position: usize) -> Option<bool> {
        let (check, model) = (self.check, self.check.model);
        let parameter = model.signature(member).parameters.get(position)?;
        let is_implied = parameter.is_params && model.is_ref_struct(parameter.ty);
        match &model.member(member).origin {
            Origin::Imported(info) => {
                let declared = info.parameters.get(position)?;
                let is_unscoped = declared.attributes.iter().any(|it| it.name.contains("Unscoped"));
                (!is_unscoped)
                    .then_some(is_implied || declared.flags.contains(ParameterFlags::SCOPED))
            }
            Origin::LocalFunction { .. } => {
                (!check.text[check.site.span.range()].contains("scoped")).then_some(is_implied)
            }
            _ => {
                let declaration = Header::of(model.node(model.place(member)?));
                let written = Header::of(each(declaration.params).nth(position)?);
                (!has_attribute(written.attributes, "UnscopedRef"))
                    .then_some(is_implied || written.modifiers.contains(Modifiers::SCOPED))
            }
        }
    }

    /// What the receiver lends to the result of its member. A struct may lend a reference to
    /// itself too, by `[UnscopedRef]`, which a span never does.
    fn of_receiver(self, receiver: Option<BoundId>) -> Lifetime {
        let (model, body) = (self.check.model, self.check.body);
        let Some(receiver) = receiver.filter(|&it| !matches!(body.shape(it), Bound::Type)) else {
            return Lifetime::UNLIMITED;
        };
        let is_plain = |ty| model.is_reference_type(ty) || model.span_element(ty).is_some();
        let lent = self.of_value(receiver);
        if body[receiver].ty.is_some_and(is_plain) { lent } else { lent.shorter(Lifetime::UNKNOWN) }
    }

    /// The lifetime of a ref struct or a reference that a call returns.
    fn of_result(
        self,
        id: BoundId,
        call: &Call,
        receiver: Option<BoundId>,
        arguments: &[BoundId],
    ) -> Lifetime {
        let (model, method) = (self.check.model, call.target.id);
        let signature = model.signature(method);
        // A reference to a ref struct has rules of its own, which are not followed here.
        let is_referred = signature.ref_kind != RefKind::None && self.is_ref_struct(id);
        if is_referred || model.is_in_extension_block(method) || call.is_expanded {
            return Lifetime::UNKNOWN;
        }
        let mut result = self.of_receiver(receiver);
        if signature.parameters.iter().any(|it| it.optional && it.ref_kind != RefKind::None) {
            result.is_exact = false;
        }
        for (&argument, binding) in arguments.iter().zip(&call.arguments) {
            let position = usize::from(binding.parameter);
            let Some(parameter) = signature.parameters.get(position) else { continue };
            let mut lent = match (parameter.ref_kind, self.is_scoped(method, position)) {
                (_, None) | (RefKind::Out, _) => Lifetime::UNKNOWN,
                (RefKind::None, Some(true)) => Lifetime::UNLIMITED,
                (RefKind::None, _) | (_, Some(true)) => self.of_value(argument),
                _ if signature.ref_kind != RefKind::None || self.may_keep_references(method) => {
                    self.of_reference(argument).shorter(self.of_value(argument))
                }
                _ => self.of_value(argument).shorter(Lifetime::UNKNOWN),
            };
            let limit = Limit::Result(method, parameter.name);
            lent.trail.push(Link { at: id, limit, is_part: false });
            result = result.shorter(lent);
        }
        result
    }

    /// Whether a method was surely compiled under the rules of C# 11.
    fn may_keep_references(self, method: MemberId) -> bool {
        let (model, cx) = (self.check.model, self.check.names.cx);
        let owner = model.member(method).owner;
        match model.declaring_compilation(owner) {
            Some(home) => has_ref_fields(model.cx(home)),
            None => {
                model.unit(model.type_def(owner).unit).source.is_framework()
                    && !runtime_lacks(cx, "ByRefFields")
            }
        }
    }

    /// How long a reference to the variable that an expression names is safe.
    pub fn of_reference(mut self, id: BoundId) -> Lifetime {
        let (model, body) = (self.check.model, self.check.body);
        self.chain += 1;
        if body[id].broken || self.chain > LONGEST_CHAIN {
            return Lifetime::UNKNOWN;
        }
        let is_reference = |member| model.signature(member).ref_kind != RefKind::None;
        match body.shape(id) {
            _ if body[id].constant.is_some() => self.block_of(id),
            Bound::Variable { symbol, .. } => self.of_variable(id, symbol),
            Bound::This if !self.may_be_unscoped() => Lifetime::limited(FUNCTION, id, Limit::This),
            Bound::Member { member, receiver, .. } if is_reference(member.id) => {
                self.of_receiver(receiver)
            }
            Bound::Member { member, receiver, .. }
                if model.member(member.id).kind == MemberKind::Field =>
            {
                let holder = receiver.filter(|_| !model.member(member.id).is_static());
                match holder.map(|it| (it, body[it].ty.is_some_and(|ty| model.is_value_type(ty)))) {
                    Some((holder, true)) => {
                        let mut lifetime = self.of_reference(holder);
                        lifetime.trail.last_mut().into_iter().for_each(|link| link.is_part = true);
                        lifetime
                    }
                    _ => Lifetime::UNLIMITED,
                }
            }
            Bound::Call { call, receiver, arguments, .. } if is_reference(call.target.id) => {
                self.of_result(id, call, receiver, arguments)
            }
            Bound::ArrayAccess { receiver, .. }
                if body[receiver].ty.is_some_and(|ty| model.is_reference_type(ty)) =>
            {
                Lifetime::UNLIMITED
            }
            Bound::Ref { variable } => self.of_reference(variable),
            Bound::Conditional { then, otherwise, .. } if referent(self.check, then).is_some() => {
                self.of_reference(then).shorter(self.of_reference(otherwise))
            }
            _ => Lifetime::UNKNOWN,
        }
    }

    fn may_be_unscoped(self) -> bool {
        let check = self.check;
        own_member(check).is_none()
            || check.tree.node(check.site.place.node).text().contains("UnscopedRef")
    }

    fn of_variable(self, id: BoundId, symbol: Symbol) -> Lifetime {
        if let Symbol::Local { name, .. } = symbol {
            if let Some(lifetime) = self.locals.references.get(&symbol) {
                return lifetime.as_of(id, Limit::RefLocal(name));
            }
            let is_plain = self.locals.variables.get(self.check, symbol).ref_kind == RefKind::None;
            return match self.locals.declarations.get(&symbol) {
                Some(&declared) if is_plain => {
                    self.block_of(declared).as_of(id, Limit::Local(name))
                }
                _ => Lifetime::UNKNOWN,
            };
        }
        let Some((Parameter { name, ref_kind, .. }, is_scoped)) = self.own_parameter(symbol) else {
            return Lifetime::UNKNOWN;
        };
        match ref_kind {
            RefKind::None => Lifetime::limited(FUNCTION, id, Limit::Parameter(name)),
            _ if !has_ref_fields(self.check.names.cx) => Lifetime::UNLIMITED,
            _ if is_scoped || ref_kind == RefKind::Out => {
                Lifetime::limited(FUNCTION, id, Limit::ScopedParameter(name))
            }
            _ => Lifetime::limited(RETURN_ONLY, id, Limit::RefParameter(name)),
        }
    }
}
