//! Finds the bound node that a syntax node stands for.
//!
//! The bound form holds no syntax, so the two are matched by span. Several bound nodes may share
//! one: in `long wide = count;` both the variable and its implicit conversion span `count`. The
//! kind of the syntax tells which of them was written.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Kind, Node, Shape, Span, UnaryOp};
use smallvec::SmallVec;

use super::Semantics;
use crate::bound::Parents;
use crate::{Body, BodySite, Bound, BoundId, BoundNode, Call, Model, NullFlow, Role, Usage};

/// Some sites of one file, bound, and indexed for questions about their syntax. The syntax nodes
/// may come from the file's outline or from a deferred part of it.
pub struct BoundCode<'a> {
    pub(super) semantics: Semantics<'a>,
    pub(super) model: &'a Model,
    sites: Vec<BoundSite>,
    /// The nodes with each span, outermost first.
    by_span: FxHashMap<Span, SmallVec<[NodeKey; 2]>>,
}

struct BoundSite {
    site: BodySite,
    body: Body,
    parents: Parents,
    null_flow: OnceLock<NullFlow>,
    takes_references: OnceLock<bool>,
}

#[derive(Clone, Copy)]
struct NodeKey {
    /// A position in [`BoundCode::sites`].
    site: u32,
    id: BoundId,
}

/// A bound node together with its body, so that one can walk up and down from it.
#[derive(Clone, Copy)]
pub struct BoundRef<'b> {
    within: &'b BoundSite,
    pub(super) semantics: Semantics<'b>,
    pub id: BoundId,
}

impl<'b> BoundRef<'b> {
    /// Its type, span and constant value.
    pub fn node(self) -> &'b BoundNode {
        &self.within.body[self.id]
    }

    /// Whether it is `ref x` outside of a call, or `&x`.
    pub fn takes_reference(self) -> bool {
        use sharpsight_syntax::UnaryOp::AddressOf;
        matches!(self.shape(), Bound::Ref { .. } | Bound::Unary { op: AddressOf, .. })
    }

    /// Whether any node of its body does, so that a variable may have another name.
    pub fn body_takes_references(self) -> bool {
        let mut nodes = self.within.body.descendants().map(|id| self.part(id));
        *self.within.takes_references.get_or_init(|| nodes.any(Self::takes_reference))
    }

    /// Which construct it is. [`Self::part`] follows the ids in the answer.
    pub fn shape(self) -> Bound<'b> {
        self.within.body.shape(self.id)
    }

    /// Another node of the same body.
    pub fn part(self, id: BoundId) -> Self {
        Self { id, ..self }
    }

    /// The node around it, which may be an implicit one such as a conversion.
    pub fn parent(self) -> Option<Self> {
        self.within.parents.of(self.id).map(|id| self.part(id))
    }

    pub fn body(self) -> &'b Body {
        &self.within.body
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.within.body.children(self.id).map(move |id| self.part(id))
    }

    pub fn site(self) -> &'b BodySite {
        &self.within.site
    }

    /// The null states of its whole body, which are worked out on first use.
    pub(super) fn null_flow(self, semantics: Semantics<'_>) -> &'b NullFlow {
        let BoundSite { site, body, null_flow, .. } = self.within;
        null_flow.get_or_init(|| semantics.null_flow(site, body))
    }

    /// Whether a conversion is the one that a cast spells. A cast may take several conversions, and
    /// the last of them holds the names of its type.
    pub(super) fn is_written_cast(self) -> bool {
        self.node().mentions.iter().any(|mention| mention.usage == Usage::Type)
    }

    pub(super) fn is_query_call(self) -> bool {
        matches!(self.shape(), Bound::Call { call, .. } if call.role == Role::Query)
    }

    /// Whether it was made up around one of its parts, whose span it then has.
    fn shares_span_with_a_part(self) -> bool {
        self.children().any(|part| part.node().span == self.node().span)
    }
}

impl<'a> BoundCode<'a> {
    pub(super) fn new(semantics: Semantics<'a>) -> Self {
        let model = semantics.model();
        Self { semantics, model, sites: Vec::new(), by_span: FxHashMap::default() }
    }

    pub(super) fn add(&mut self, site: BodySite, body: Body) {
        let position = self.sites.len() as u32;
        let parents = body.parents();
        for id in body.descendants() {
            self.by_span.entry(body[id].span).or_default().push(NodeKey { site: position, id });
        }
        self.sites.push(BoundSite {
            site,
            body,
            parents,
            null_flow: OnceLock::new(),
            takes_references: OnceLock::new(),
        });
    }

    /// The bound node of a syntax node. A type, a namespace and the name of a method that is called
    /// have none.
    pub fn node_at(&self, node: Node<'_>) -> Option<BoundRef<'_>> {
        // The bound node of `x` in `((x))` has the span of the outer parentheses.
        let wrappers = node.ancestors().take_while(|&outer| wrapped_operand(outer).is_some());
        for outer in std::iter::once(node).chain(wrappers) {
            if let Some(found) = self.with_span(outer.span(), node) {
                return Some(found);
            }
        }
        match node.shape() {
            Shape::Declaration { designation, .. } => self.with_span(designation.span(), node),
            _ => self.node_at(wrapped_operand(node)?),
        }
    }

    fn bound(&self, key: NodeKey) -> BoundRef<'_> {
        BoundRef { within: &self.sites[key.site as usize], semantics: self.semantics, id: key.id }
    }

    /// The outermost bound node with just that span. It also finds code that did not bind.
    pub fn outermost_spanning(&self, span: Span) -> Option<BoundRef<'_>> {
        let key = self.by_span.get(&span)?.first()?;
        Some(self.bound(*key))
    }

    fn with_span(&self, span: Span, node: Node<'_>) -> Option<BoundRef<'_>> {
        let keys = self.by_span.get(&span)?;
        keys.iter().map(|key| self.bound(*key)).find(|&bound| self.stands_for(bound, node))
    }

    /// Whether a bound node is what the syntax with its span says, and no implicit node around or
    /// inside that.
    fn stands_for(&self, bound: BoundRef<'_>, node: Node<'_>) -> bool {
        let kind = node.kind();
        let is_name = matches!(kind, Kind::Name | Kind::MemberAccess | Kind::PointerAccess);
        match bound.shape() {
            Bound::Variable { .. }
            | Bound::Element { .. }
            | Bound::MethodReference { .. }
            | Bound::MethodGroup { .. }
            | Bound::NamespaceName => is_name,
            Bound::Member { role, .. } => is_name && role == Role::Name,
            Bound::Call { call, .. } => self.call_stands_for(bound, call, kind),
            Bound::Convert { .. } => kind == Kind::Cast && bound.is_written_cast(),
            Bound::Unary { op: UnaryOp::SuppressNullable, .. } => is_suppression(node),
            Bound::Unary { .. } => kind == Kind::Unary && !is_suppression(node),
            // A query is translated to lambdas, and to pairs of range variables, that nobody wrote.
            Bound::Lambda { .. } => {
                kind == Kind::Lambda && !bound.parent().is_some_and(BoundRef::is_query_call)
            }
            Bound::AnonymousObject { .. } => {
                kind == Kind::AnonymousObject && !bound.shares_span_with_a_part()
            }
            // These two have a type although they did not bind.
            Bound::Unresolved { .. } => {
                let Some(ty) = bound.node().ty else { return false };
                (self.model.is_dynamic(ty) || kind == Kind::ObjectCreation)
                    && !bound.shares_span_with_a_part()
            }
            shape => spellings(shape).contains(&kind),
        }
    }

    fn call_stands_for(&self, bound: BoundRef<'_>, call: &Call, kind: Kind) -> bool {
        match call.role {
            Role::Name => kind == Kind::Invocation,
            Role::New => matches!(
                kind,
                Kind::ObjectCreation
                    | Kind::Attribute
                    | Kind::ConstructorInitializer
                    | Kind::PrimaryBase
            ),
            Role::Index => matches!(kind, Kind::ElementAccess | Kind::ImplicitElementAccess),
            Role::Operator => matches!(kind, Kind::Unary | Kind::Binary),
            Role::Convert => kind == Kind::Cast && bound.is_written_cast(),
            // `action()` calls `Invoke` without naming it.
            Role::Implicit => {
                kind == Kind::Invocation && self.model.is_delegate(call.target.container)
            }
            _ => false,
        }
    }
}

/// The kinds of syntax that a construct is written as, for the constructs where the kind alone
/// decides.
fn spellings(shape: Bound<'_>) -> &'static [Kind] {
    match shape {
        Bound::Parameter { .. } => &[Kind::Parameter],
        Bound::ConstraintClause { .. } => &[Kind::ConstraintClause],
        Bound::UsingDirective => &[Kind::UsingDirective],

        Bound::Empty => &[Kind::Empty],
        Bound::Block { .. } => &[Kind::Block],
        Bound::ExpressionStatement { .. } => &[Kind::ExpressionStatement],
        Bound::LocalDeclaration { .. } => &[Kind::LocalDeclaration],
        Bound::If { .. } => &[Kind::If],
        Bound::Switch { .. } => &[Kind::Switch],
        Bound::SwitchSection { .. } => &[Kind::SwitchSection],
        Bound::CaseLabel { .. } | Bound::DefaultLabel => &[Kind::SwitchLabel],
        Bound::While { .. } => &[Kind::While],
        Bound::Do { .. } => &[Kind::Do],
        Bound::For { .. } => &[Kind::For],
        Bound::ForEach { .. } => &[Kind::ForEach],
        Bound::Break => &[Kind::Break],
        Bound::Continue => &[Kind::Continue],
        Bound::Goto { .. } | Bound::GotoCase { .. } | Bound::GotoDefault => &[Kind::Goto],
        Bound::Labeled { .. } => &[Kind::Labeled],
        Bound::Return { .. } => &[Kind::Return],
        Bound::ThrowStatement { .. } => &[Kind::ThrowStatement],
        Bound::YieldReturn { .. } => &[Kind::YieldReturn],
        Bound::YieldBreak => &[Kind::YieldBreak],
        Bound::Try { .. } => &[Kind::Try],
        Bound::Catch { .. } => &[Kind::Catch],
        Bound::CheckedStatement { .. } => &[Kind::CheckedStatement],
        Bound::Unsafe { .. } => &[Kind::Unsafe],
        Bound::Lock { .. } => &[Kind::Lock],
        Bound::Using { .. } | Bound::UsingDeclaration { .. } => &[Kind::Using],
        Bound::Fixed { .. } => &[Kind::Fixed],

        Bound::Declare { .. } => &[Kind::Declaration],
        Bound::Discard => &[Kind::Declaration, Kind::Name],
        Bound::This => &[Kind::This],
        Bound::Base => &[Kind::Base],
        Bound::BackingField => &[Kind::FieldKeyword],
        Bound::IndirectCall { .. } | Bound::NameOf { .. } => &[Kind::Invocation],
        Bound::ArrayAccess { .. } | Bound::CountedAccess { .. } => {
            &[Kind::ElementAccess, Kind::ImplicitElementAccess]
        }
        Bound::ConditionalAccess { .. } => &[Kind::ConditionalAccess],
        Bound::Await { .. } => &[Kind::Await],
        Bound::Query { .. } => &[Kind::Query],
        Bound::IdentitySelect { .. } => &[Kind::SelectClause],

        Bound::Literal => &[Kind::Literal],
        Bound::Default { .. } => &[Kind::Default, Kind::Literal],
        Bound::InterpolatedString { .. } => &[Kind::InterpolatedString],
        Bound::Interpolation { .. } => &[Kind::Interpolation],
        Bound::Binary { .. } | Bound::TupleEquality { .. } => &[Kind::Binary],
        Bound::Conditional { .. } => &[Kind::Conditional],
        Bound::SwitchExpression { .. } => &[Kind::SwitchExpression],
        Bound::SwitchArm { .. } => &[Kind::SwitchArm],
        Bound::Range { .. } => &[Kind::Range],
        Bound::Is { .. } => &[Kind::Is],
        Bound::As { .. } => &[Kind::As],
        Bound::TypeOf { .. } => &[Kind::TypeOf],
        Bound::SizeOf { .. } => &[Kind::SizeOf],
        Bound::Throw { .. } => &[Kind::Throw],
        Bound::Ref { .. } => &[Kind::Ref],
        Bound::MakeRef { .. } => &[Kind::MakeRef],
        Bound::RefTypeOf { .. } => &[Kind::RefTypeOf],
        Bound::RefValue { .. } => &[Kind::RefValue],

        Bound::Assign { .. } | Bound::NestedInitializer { .. } => &[Kind::Assignment],
        Bound::CompoundAssign { .. } | Bound::InPlaceAssign { .. } => {
            &[Kind::Assignment, Kind::Unary]
        }

        Bound::DelegateCreation { .. } | Bound::TypeParameterCreation { .. } => {
            &[Kind::ObjectCreation]
        }
        Bound::ArrayCreation { .. } => {
            &[Kind::ArrayCreation, Kind::ImplicitArrayCreation, Kind::StackAlloc]
        }
        Bound::StackAlloc { .. } => &[Kind::StackAlloc],
        Bound::Tuple { .. } => &[Kind::Tuple, Kind::Declaration],
        Bound::With { .. } => &[Kind::With],
        Bound::Initializer { .. } => &[Kind::Initializer],
        Bound::Collection { .. } => &[Kind::Collection],
        Bound::Spread { .. } => &[Kind::Spread],

        Bound::DiscardPattern => &[Kind::DiscardPattern],
        Bound::ConstantPattern { .. } => &[Kind::ConstantPattern],
        Bound::TypePattern { .. } => &[Kind::TypePattern],
        Bound::DeclarationPattern { .. } => &[Kind::DeclarationPattern],
        Bound::VarPattern { .. } => &[Kind::VarPattern],
        Bound::DesignationList { .. } => &[Kind::ParenthesizedDesignation],
        Bound::NotPattern { .. } => &[Kind::NotPattern],
        Bound::RecursivePattern { .. } => &[Kind::RecursivePattern],
        Bound::Subpattern { .. } => &[Kind::Subpattern],
        Bound::ListPattern { .. } => &[Kind::ListPattern],
        Bound::Gap | Bound::SlicePattern { .. } => &[Kind::SlicePattern],
        _ => &[],
    }
}

/// The `x` of `(x)`, `checked(x)` or `x!`. The first two never have a bound node of their own, and
/// the last has one only sometimes.
fn wrapped_operand(node: Node<'_>) -> Option<Node<'_>> {
    match node.shape() {
        Shape::Parenthesized { expr } | Shape::Checked { expr, .. } => Some(expr),
        Shape::Unary { op: UnaryOp::SuppressNullable, operand, .. } => Some(operand),
        _ => None,
    }
}

fn is_suppression(node: Node<'_>) -> bool {
    matches!(node.shape(), Shape::Unary { op: UnaryOp::SuppressNullable, .. })
}
