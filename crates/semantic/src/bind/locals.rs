//! What the binder has learned of the locals and parameters of a body.
//!
//! [`Scopes`] says which declaration a name means, from syntax alone. The type of that declaration
//! is only known once it is bound, and in a lambda it depends on the overload that is being tried:
//! the `x` of `Run(x => x.Length)` may be a `string` in one trial and an `int[]` in the next. So
//! each trial has a [`Frame`] of its own, which holds the types of what the lambda declares.

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Ident, Span};

use super::Binder;
use crate::{BoundId, BoundKind, Constant, LocalKind, MemberId, Name, Scopes, Symbol, Ty};

/// The body itself, or one trial of a lambda in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Frame(u32);

impl Frame {
    const BODY: Frame = Frame(0);
}

/// One declaration in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    frame: Frame,
    declared_at: u32,
}

/// What a local name stands for.
#[derive(Clone)]
pub(super) enum Declared {
    Variable(Variable),
    Function(MemberId),
}

#[derive(Clone)]
pub(super) struct Variable {
    pub symbol: Symbol,
    /// This is `None` while the type is being inferred, as for an `out var` whose call has no
    /// overload yet, and where the variable is used before its declaration.
    pub ty: Option<Ty>,
    pub constant: Option<Constant>,
}

impl Variable {
    pub fn new(symbol: Symbol, ty: Option<Ty>) -> Variable {
        Variable { symbol, ty, constant: None }
    }
}

#[derive(Default)]
pub(super) struct Locals {
    pub scopes: Scopes,
    /// Those of the member, which are declared outside the code that is bound. A later one hides an
    /// earlier one of the same name.
    parameters: Vec<(Name, Variable)>,
    /// The member's parameters are not in scope in its own attributes and default values, but for
    /// `nameof`. So the `K` of `[Limit(K)] void Take(int K)` is a constant of the type.
    pub hides_parameters: bool,
    declared: FxHashMap<Slot, Declared>,
    /// The frame around each frame but `Frame::BODY`: `parents[0]` is that of `Frame(1)`.
    parents: Vec<Frame>,
    pub current: Frame,
}

impl Locals {
    pub fn new_frame(&mut self, parent: Frame) -> Frame {
        self.parents.push(parent);
        Frame(self.parents.len() as u32)
    }

    /// Records what is known of the declaration whose name starts at an offset.
    pub fn declare(&mut self, declared_at: u32, declared: Declared) -> Slot {
        let slot = Slot { frame: self.current, declared_at };
        self.declared.insert(slot, declared);
        slot
    }

    pub fn declare_variable(&mut self, name: Ident<'_>, ty: Option<Ty>) -> Slot {
        let variable = Variable::new(local_symbol(name), ty);
        self.declare(name.span().start, Declared::Variable(variable))
    }

    pub fn declare_parameter(&mut self, name: Name, owner: Option<MemberId>, ty: Ty) {
        let variable = Variable::new(Symbol::Parameter { name, owner }, Some(ty));
        self.parameters.push((name, variable));
    }

    /// The variable that `declare_variable` gave a slot.
    pub fn variable_in(&mut self, slot: Slot) -> &mut Variable {
        match self.declared.get_mut(&slot) {
            Some(Declared::Variable(variable)) => variable,
            _ => unreachable!("the slot of a variable keeps it"),
        }
    }

    /// What a name means at an offset, if it is a local or a parameter.
    pub fn find(&self, name: Name, offset: u32) -> Option<Declared> {
        let Some(local) = self.scopes.find(name, offset) else {
            if self.hides_parameters {
                return None;
            }
            let (_, parameter) = self.parameters.iter().rfind(|(own, _)| *own == name)?;
            return Some(Declared::Variable(parameter.clone()));
        };
        let declared_at = local.declared.start;
        let is_used_early = local.kind == LocalKind::Variable && offset < declared_at;
        if !is_used_early && let Some((_, declared)) = self.declared_in_reach(declared_at) {
            return Some(declared.clone());
        }
        // The declaration has not been bound, so only the symbol is known.
        let symbol = match local.kind {
            LocalKind::LambdaParameter => Symbol::LambdaParameter { name, at: declared_at },
            _ => Symbol::Local { name, at: declared_at },
        };
        Some(Declared::Variable(Variable::new(symbol, None)))
    }

    /// The type of the variable that a name means at an offset, if a lambda around the offset
    /// declares it. Only such a type can differ from one trial to the next.
    pub fn type_in_lambda(&self, name: Name, offset: u32) -> Option<Ty> {
        let local = self.scopes.find(name, offset)?;
        match self.declared_in_reach(local.declared.start)? {
            (frame, Declared::Variable(variable)) if frame != Frame::BODY => variable.ty,
            _ => None,
        }
    }

    pub fn is_in_lambda(&self) -> bool {
        self.current != Frame::BODY
    }

    /// Looks for a declaration in the current frame, and then in those around it.
    fn declared_in_reach(&self, declared_at: u32) -> Option<(Frame, &Declared)> {
        let mut frame = self.current;
        loop {
            if let Some(declared) = self.declared.get(&Slot { frame, declared_at }) {
                return Some((frame, declared));
            }
            if frame == Frame::BODY {
                return None;
            }
            frame = self.parents[frame.0 as usize - 1];
        }
    }
}

pub(super) fn local_symbol(name: Ident<'_>) -> Symbol {
    Symbol::Local { name: name.name(), at: name.span().start }
}

impl Binder<'_, '_> {
    /// Runs `bind` in another frame, such as the one in which a pending expression was written.
    pub(super) fn in_frame<T>(&mut self, frame: Frame, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.locals.current, frame);
        let result = bind(self);
        self.locals.current = outer;
        result
    }

    /// Declares a variable whose type is known, and makes its `Declare` node.
    pub(super) fn declare_local(&mut self, name: Ident<'_>, ty: Ty) -> BoundId {
        self.declare(local_symbol(name), name.span(), ty)
    }

    pub(super) fn declare(&mut self, symbol: Symbol, name: Span, ty: Ty) -> BoundId {
        self.locals.declare(name.start, Declared::Variable(Variable::new(symbol, Some(ty))));
        self.add(BoundKind::Declare(symbol), name, Some(ty), [])
    }
}
