//! Questions about the shape of a bound body that need no sizes.

use sharpsight_semantic::{
    Body, BoundId, BoundKind, Constant, Known, MemberKind, Model, Role, Symbol, Ty, TyKind,
};
use sharpsight_syntax::{BinaryOp, Kind, UnaryOp};

const MAX_LABEL_CHARS: usize = 40;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub model: &'a Model,
    pub body: &'a Body,
    pub text: &'a str,
}

impl<'a> Code<'a> {
    pub fn kind(self, id: BoundId) -> &'a BoundKind {
        &self.body[id].kind
    }

    pub fn children(self, id: BoundId) -> &'a [BoundId] {
        &self.body[id].children
    }

    pub fn is(self, id: BoundId, kind: Kind) -> bool {
        matches!(self.kind(id), BoundKind::Syntax(own) if *own == kind)
    }

    pub fn below(self, id: BoundId) -> impl Iterator<Item = BoundId> + use<'a> {
        let mut stack = vec![id];
        std::iter::from_fn(move || {
            stack.pop().inspect(|&id| stack.extend(self.children(id).iter().rev()))
        })
    }

    /// Its source on one line, shortened.
    pub fn label(self, id: BoundId) -> String {
        let words =
            self.text.get(self.body[id].span.range()).unwrap_or_default().split_whitespace();
        let text: String =
            words.flat_map(|word| word.chars().chain([' '])).take(MAX_LABEL_CHARS + 2).collect();
        if text.chars().count() > MAX_LABEL_CHARS + 1 {
            text.trim_end().to_owned() + "…"
        } else {
            text.trim_end().to_owned()
        }
    }

    /// Without conversions, casts and `!`.
    pub fn bare(self, mut id: BoundId) -> BoundId {
        while let (
            BoundKind::Convert { .. }
            | BoundKind::Unary(UnaryOp::SuppressNullable)
            | BoundKind::Syntax(Kind::Cast | Kind::Checked | Kind::As | Kind::Ref),
            [inner, ..],
        ) = (self.kind(id), self.children(id))
        {
            id = *inner;
        }
        id
    }

    pub fn integer(self, id: BoundId) -> Option<i128> {
        match self.body[id].constant.as_ref().or(self.body[self.bare(id)].constant.as_ref())? {
            Constant::Integer(value) => Some(*value),
            Constant::Real(value) => Some(*value as i128),
            Constant::Decimal(value) => Some(value.trunc().mantissa()),
            _ => None,
        }
    }

    pub fn binary(self, id: BoundId) -> Option<(BoundId, BinaryOp, BoundId)> {
        let id = self.bare(id);
        if let (BoundKind::Binary(op), &[left, right]) = (self.kind(id), self.children(id)) {
            Some((left, *op, right))
        } else {
            None
        }
    }

    /// The name of the member that a node reads or calls, and its first operand.
    pub fn access(self, id: BoundId) -> Option<(&'static str, Option<BoundId>)> {
        let id = self.bare(id);
        let name = match self.kind(id) {
            BoundKind::Member { member, .. } => self.model.member(member.id).name,
            BoundKind::Call(call) => self.model.member(call.target.id).name,
            _ => return None,
        };
        Some((name.as_str(), self.children(id).first().copied()))
    }

    /// Names a place that holds a value: `i@12`, `orders`, `this.rows[]`, `order.Lines`.
    pub fn key(self, id: BoundId) -> Option<String> {
        let id = self.bare(id);
        let first = self.children(id).first().copied();
        match self.kind(id) {
            BoundKind::Variable { symbol, .. } | BoundKind::Declare(symbol) => match *symbol {
                Symbol::Local { name, at } => Some(format!("{name}@{at}")),
                Symbol::Parameter { name, .. } | Symbol::LambdaParameter { name, .. } => {
                    Some(name.to_string())
                }
                _ => None,
            },
            BoundKind::Syntax(Kind::This | Kind::Base) => Some("this".to_owned()),
            BoundKind::Member { member, .. } => {
                let member = self.model.member(member.id);
                let owner = match first.filter(|_| !member.is_static()) {
                    Some(receiver) => self.key(receiver)?,
                    None if member.is_static() => {
                        self.model.type_def(member.owner).name.to_string()
                    }
                    None => "this".to_owned(),
                };
                Some(format!("{owner}.{}", member.name))
            }
            BoundKind::Syntax(Kind::ElementAccess) => Some(self.key(first?)? + "[]"),
            BoundKind::Call(call)
                if call.role == Role::Index
                    && self.model.member(call.target.id).kind == MemberKind::Indexer =>
            {
                Some(self.key(first?)? + "[]")
            }
            _ => None,
        }
    }

    pub fn is_key(self, id: BoundId, key: &str) -> bool {
        self.key(id).is_some_and(|own| own == key)
    }

    pub fn mentions(self, id: BoundId, key: &str) -> bool {
        self.below(id).any(|inner| self.is_key(inner, key))
    }

    /// Whether control never goes on after it. `continue` counts as it is told.
    pub fn leaves(self, id: BoundId, continues: bool) -> bool {
        match (self.kind(id), self.children(id)) {
            (
                BoundKind::Syntax(
                    Kind::Return | Kind::ThrowStatement | Kind::Break | Kind::YieldBreak,
                ),
                _,
            ) => true,
            (BoundKind::Syntax(Kind::Continue), _) => continues,
            (BoundKind::Syntax(Kind::Block), [.., last]) => self.leaves(*last, continues),
            (BoundKind::Syntax(Kind::If), &[_, then, otherwise]) => {
                self.leaves(then, continues) && self.leaves(otherwise, continues)
            }
            _ => false,
        }
    }

    pub fn is_string(self, id: BoundId) -> bool {
        self.body[id].ty.is_some_and(|ty| self.model.is(ty, Known::String))
    }

    /// How a value of this type is measured, if it has a size.
    pub fn measure(self, ty: Option<Ty>) -> Option<&'static str> {
        let ty = self.model.strip_nullable(ty?);
        match (self.model.kind(ty), self.model.known(ty)) {
            (_, Some(Known::Char | Known::Byte | Known::SByte)) => None,
            (_, Some(known)) if known.is_numeric() => Some(""),
            (TyKind::Array { .. }, _)
            | (_, Some(Known::String | Known::Span | Known::ReadOnlySpan)) => Some(".Length"),
            (TyKind::Named { def, .. }, _)
                if ["StringBuilder", "Memory", "ReadOnlyMemory"]
                    .contains(&self.model.type_def(*def).name.as_str()) =>
            {
                Some(".Length")
            }
            _ => self.is_collection(ty).then_some(".Count"),
        }
    }

    pub fn is_collection(self, ty: Ty) -> bool {
        let is_sequence = |ty| {
            self.model.definition(ty).is_some_and(|def| {
                [
                    "IEnumerable",
                    "IEnumerator",
                    "IAsyncEnumerable",
                    "IAsyncEnumerator",
                    "Span",
                    "ReadOnlySpan",
                    "Memory",
                    "ReadOnlyMemory",
                ]
                .contains(&self.model.type_def(def).name.as_str())
            })
        };
        let is_heap = self
            .model
            .definition(ty)
            .is_some_and(|def| self.model.type_def(def).name == "PriorityQueue");
        is_heap
            || !self.model.is(ty, Known::String)
                && self.model.self_and_supertypes(ty).any(is_sequence)
    }
}

/// Whether `inner` is `outer`, or is reached through it.
pub fn is_within(inner: &str, outer: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// A key as the source spells it.
pub fn spelled(key: &str) -> String {
    let (name, rest) = key.split_once('@').unwrap_or((key, ""));
    format!(
        "{}{}",
        name.trim_start_matches('~').trim_start_matches("this."),
        rest.trim_start_matches(char::is_numeric)
    )
}
