//! Questions about the shape and the types of a bound body that need no sizes.

use sharpsight_semantic::{
    Body, Bound, BoundId, Constant, Known, MemberId, MemberKind, Model, Role, Symbol, Ty, TyKind,
};
use sharpsight_syntax::{BinaryOp, UnaryOp};

use crate::growth::SizeKind;

const MAX_LABEL_CHARS: usize = 40;

/// Types other than arrays, strings and spans whose size is a `Length`.
const TYPES_WITH_LENGTH: [&str; 3] = ["StringBuilder", "Memory", "ReadOnlyMemory"];

/// A type is a collection if it is one of these, or derives from one.
const SEQUENCES: [&str; 8] = [
    "IEnumerable",
    "IEnumerator",
    "IAsyncEnumerable",
    "IAsyncEnumerator",
    "Span",
    "ReadOnlySpan",
    "Memory",
    "ReadOnlyMemory",
];

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub model: &'a Model,
    pub body: &'a Body,
    /// The text of the body's file.
    pub text: &'a str,
}

/// A construct that runs one of its arms: an `if`, a `?:` or either kind of `switch`.
pub struct Choice {
    /// The condition, or the value that is switched on.
    pub subject: BoundId,
    pub arms: Vec<BoundId>,
}

impl<'a> Code<'a> {
    pub fn shape(self, id: BoundId) -> Bound<'a> {
        self.body.shape(id)
    }

    pub fn ty(self, id: BoundId) -> Option<Ty> {
        self.body[id].ty
    }

    /// A node and all below it, parents first.
    pub fn subtree(self, id: BoundId) -> impl Iterator<Item = BoundId> + use<'a> {
        self.body.subtree(id)
    }

    /// Whether a node, or one below it, has a wanted shape.
    pub fn contains(self, id: BoundId, is_wanted: impl Fn(Bound<'a>) -> bool) -> bool {
        self.subtree(id).any(|inner| is_wanted(self.shape(inner)))
    }

    /// The node's source on one line, shortened.
    pub fn label(self, id: BoundId) -> String {
        let source = self.text.get(self.body[id].span.range()).unwrap_or_default();
        let spaced = source.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        let start: String = spaced.take(MAX_LABEL_CHARS + 2).collect();
        let is_cut = start.chars().count() > MAX_LABEL_CHARS + 1;
        format!("{}{}", start.trim_end(), if is_cut { "…" } else { "" })
    }

    /// The spelling of the place that a node names, or else its source.
    pub fn description(self, id: BoundId) -> String {
        match self.key(id) {
            Some(key) => super::spelled(&key),
            None => self.label(id),
        }
    }

    /// The expression inside any conversions, casts, `ref` and `!`.
    pub fn bare(self, mut id: BoundId) -> BoundId {
        while let Bound::Convert { operand: inner, .. }
        | Bound::Unary { op: UnaryOp::SuppressNullable, operand: inner }
        | Bound::CastBack { result: inner, .. }
        | Bound::As { value: inner, .. }
        | Bound::Ref { variable: inner } = self.shape(id)
        {
            id = inner;
        }
        id
    }

    pub fn bare_shape(self, id: BoundId) -> Bound<'a> {
        self.shape(self.bare(id))
    }

    /// The value of a constant number, without any fraction.
    pub fn integer(self, id: BoundId) -> Option<i128> {
        let constant = self.body[id].constant.as_ref();
        match constant.or_else(|| self.body[self.bare(id)].constant.as_ref())? {
            Constant::Integer(value) => Some(*value),
            Constant::Real(value) => Some(*value as i128),
            Constant::Decimal(value) => Some(value.trunc().mantissa()),
            _ => None,
        }
    }

    pub fn is_positive_constant(self, id: BoundId) -> bool {
        self.integer(id).is_some_and(|value| value > 0)
    }

    /// The left operand, the operator and the right operand.
    pub fn binary(self, id: BoundId) -> Option<(BoundId, BinaryOp, BoundId)> {
        match self.bare_shape(id) {
            Bound::Binary { left, op, right } => Some((left, op, right)),
            _ => None,
        }
    }

    pub fn is_declaration(self, id: BoundId) -> bool {
        matches!(self.shape(id), Bound::Declare { .. })
    }

    pub fn is_base(self, id: BoundId) -> bool {
        matches!(self.bare_shape(id), Bound::Base)
    }

    pub fn is_range(self, id: BoundId) -> bool {
        matches!(self.bare_shape(id), Bound::Range { .. })
    }

    /// The name of the member that a node reads or calls.
    pub fn member_name(self, id: BoundId) -> Option<&'static str> {
        let member = match self.bare_shape(id) {
            Bound::Member { member, .. } => member,
            Bound::Call { call, .. } => &call.target,
            _ => return None,
        };
        Some(self.model.member(member.id).name.as_str())
    }

    /// What a member is used on: its receiver, or else its first argument. That is `items` in both
    /// `items.Count` and `items.Any()`.
    pub fn subject(self, id: BoundId) -> Option<BoundId> {
        match self.shape(id) {
            Bound::Member { receiver, .. } => receiver,
            Bound::Call { receiver, arguments, .. } => receiver.or(arguments.first().copied()),
            Bound::Unresolved { operands, .. } => operands.first().copied(),
            _ => None,
        }
    }

    /// The [subject](Self::subject) of a node that uses a member with one of these names.
    pub fn subject_of_any(self, id: BoundId, names: &[&str]) -> Option<BoundId> {
        if names.contains(&self.member_name(id)?) { self.subject(self.bare(id)) } else { None }
    }

    /// The receiver and the arguments of a call or of an element access.
    pub fn operands(self, id: BoundId) -> Vec<BoundId> {
        let (receiver, arguments) = match self.shape(id) {
            Bound::Call { receiver, arguments, .. } => (receiver, arguments),
            Bound::ArrayAccess { receiver, indices } => (Some(receiver), indices),
            Bound::CountedAccess { receiver, position, .. } => return vec![receiver, position],
            Bound::Unresolved { operands, .. } => (None, operands),
            _ => return Vec::new(),
        };
        receiver.iter().chain(arguments).copied().collect()
    }

    pub fn choice(self, id: BoundId) -> Option<Choice> {
        let (subject, arms) = match self.shape(id) {
            Bound::If { condition, then, otherwise } => {
                (condition, [then].into_iter().chain(otherwise).collect())
            }
            Bound::Conditional { condition, then, otherwise } => (condition, vec![then, otherwise]),
            Bound::Switch { value, sections } => (value, sections.to_vec()),
            Bound::SwitchExpression { value, arms } => (value, arms.to_vec()),
            _ => return None,
        };
        Some(Choice { subject, arms })
    }

    /// The [key](super::keys) of the place that a node names, if it names one.
    pub fn key(self, id: BoundId) -> Option<String> {
        let id = self.bare(id);
        match self.shape(id) {
            Bound::Variable { symbol, .. } | Bound::Declare { symbol, .. } => match symbol {
                Symbol::Local { name, at } => Some(format!("{name}@{at}")),
                Symbol::Parameter { name, .. } | Symbol::LambdaParameter { name, .. } => {
                    Some(name.to_string())
                }
                _ => None,
            },
            Bound::This | Bound::Base => Some("this".to_owned()),
            Bound::Member { member, receiver, .. } => {
                let member = self.model.member(member.id);
                let owner = if member.is_static() {
                    self.model.type_def(member.owner).name.to_string()
                } else if let Some(receiver) = receiver {
                    self.key(receiver)?
                } else {
                    "this".to_owned()
                };
                Some(format!("{owner}.{}", member.name))
            }
            Bound::Element { name, receiver, .. } => {
                Some(format!("{}.{name}", self.key(receiver)?))
            }
            Bound::ArrayAccess { receiver, .. } | Bound::CountedAccess { receiver, .. } => {
                Some(self.key(receiver)? + "[]")
            }
            Bound::Call { call, .. }
                if call.role == Role::Index
                    && self.model.member(call.target.id).kind == MemberKind::Indexer =>
            {
                Some(self.key(self.subject(id)?)? + "[]")
            }
            _ => None,
        }
    }

    pub fn is_key(self, id: BoundId, key: &str) -> bool {
        self.key(id).is_some_and(|own| own == key)
    }

    pub fn mentions(self, id: BoundId, key: &str) -> bool {
        self.subtree(id).any(|inner| self.is_key(inner, key))
    }

    /// Whether a statement always ends in a `return`, a `throw`, a `break` or a `yield break`.
    pub fn leaves(self, id: BoundId) -> bool {
        match self.shape(id) {
            Bound::Return { .. }
            | Bound::ThrowStatement { .. }
            | Bound::Break
            | Bound::YieldBreak => true,
            Bound::Block { statements: &[.., last] } => self.leaves(last),
            Bound::If { then, otherwise: Some(otherwise), .. } => {
                self.leaves(then) && self.leaves(otherwise)
            }
            _ => false,
        }
    }

    pub fn parameter_names(self, member: MemberId) -> Vec<String> {
        let parameters = &self.model.signature(member).parameters;
        parameters.iter().map(|parameter| parameter.name.to_string()).collect()
    }

    pub fn is_string(self, id: BoundId) -> bool {
        self.ty(id).is_some_and(|ty| self.model.is(ty, Known::String))
    }

    /// Whether its value has elements, and is no string.
    pub fn is_sequence(self, id: BoundId) -> bool {
        self.has_elements(id) && !self.is_string(id)
    }

    /// The simple name of a node's type. It is `Array` for any array.
    pub fn type_name(self, id: BoundId) -> &'static str {
        let Some(ty) = self.ty(id) else { return "" };
        match self.model.definition(ty) {
            Some(definition) => self.model.type_def(definition).name.as_str(),
            None if matches!(self.model.kind(ty), TyKind::Array { .. }) => "Array",
            None => "",
        }
    }

    /// Whether a node calls code that the table of the library does not describe.
    pub fn calls_own_code(self, id: BoundId) -> bool {
        match self.shape(id) {
            Bound::Call { call, .. } => {
                let member = self.model.member(call.target.id);
                self.model.is_source(member.owner) || member.name == "Invoke"
            }
            Bound::Unresolved { .. } | Bound::IndirectCall { .. } => true,
            _ => false,
        }
    }

    /// Whether a node names a property or an indexer of the solution, whose accessors may differ.
    pub fn has_accessors(self, id: BoundId) -> bool {
        let member = match self.shape(id) {
            Bound::Member { member, .. } => self.model.member(member.id),
            Bound::Call { call, .. } => self.model.member(call.target.id),
            _ => return false,
        };
        matches!(member.kind, MemberKind::Property | MemberKind::Indexer)
            && self.model.is_source(member.owner)
    }

    /// The lambdas among a call's arguments that become data, for a query provider to read.
    pub fn expression_trees_at(self, call: BoundId) -> Vec<BoundId> {
        let mut operands = self.operands(call);
        let is_query =
            |id| self.type_name(id).ends_with("Queryable") || self.type_name(id) == "DbSet";
        // Where a package is missing, a lambda may lack its type.
        let is_on_query = operands.first().is_some_and(|&it| is_query(it));
        operands.retain(|&it| {
            matches!(self.bare_shape(it), Bound::Lambda { .. })
                && (is_on_query || self.type_name(it) == "Expression")
        });
        operands
    }

    /// Whether it is a number that may lie between 0 and 1, and is no constant.
    pub fn is_variable_fraction(self, id: BoundId) -> bool {
        ["Double", "Single", "Decimal"].contains(&self.type_name(self.bare(id)))
            && self.integer(id).is_none()
    }

    pub fn is_number(self, id: BoundId) -> bool {
        self.size_kind(id) == Some(SizeKind::Magnitude)
    }

    /// Whether its value is a collection or a text.
    pub fn has_elements(self, id: BoundId) -> bool {
        self.size_kind(id).is_some_and(SizeKind::counts_elements)
    }

    /// How a node's value is measured, if it has a size.
    pub fn size_kind(self, id: BoundId) -> Option<SizeKind> {
        self.size_kind_of_type(self.ty(id)?)
    }

    pub fn size_kind_of_type(self, ty: Ty) -> Option<SizeKind> {
        let ty = self.model.strip_nullable(ty);
        match self.model.known(ty) {
            // These are too small to matter as numbers.
            Some(Known::Char | Known::Byte | Known::SByte) => return None,
            Some(known) if known.is_numeric() => return Some(SizeKind::Magnitude),
            Some(Known::String) => return Some(SizeKind::Text),
            Some(Known::Span | Known::ReadOnlySpan) => return Some(SizeKind::Length),
            _ => {}
        }
        match self.model.kind(ty) {
            TyKind::Array { .. } => Some(SizeKind::Length),
            TyKind::Named { def, .. }
                if TYPES_WITH_LENGTH.contains(&self.model.type_def(*def).name.as_str()) =>
            {
                Some(SizeKind::Length)
            }
            _ if self.is_collection(ty) => Some(SizeKind::Count),
            _ => None,
        }
    }

    pub fn is_collection(self, ty: Ty) -> bool {
        let name_of = |ty| Some(self.model.type_def(self.model.definition(ty)?).name.as_str());
        let is_sequence = |ty| name_of(ty).is_some_and(|name| SEQUENCES.contains(&name));
        // A `PriorityQueue` implements no interface of collections.
        name_of(ty) == Some("PriorityQueue")
            || !self.model.is(ty, Known::String)
                && self.model.self_and_supertypes(ty).any(is_sequence)
    }
}

/// Whether an operator is `++` or `--`.
pub fn steps(op: UnaryOp) -> bool {
    use UnaryOp::{PostDecrement, PostIncrement, PreDecrement, PreIncrement};
    matches!(op, PreIncrement | PostIncrement | PreDecrement | PostDecrement)
}
