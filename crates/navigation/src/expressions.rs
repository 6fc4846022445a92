//! What is known about the expression at a syntax node: its types, its null state, and how a call
//! takes it.
//!
//! The bound form holds no syntax, so the two are matched by span. Implicit nodes share the span of
//! the expression that they wrap, and the kind of the syntax tells them apart.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use sharpsight_semantic::{
    Body, BodyKind, BodySite, BoundId, BoundKind, BoundNode, Call, ConversionKind, Known,
    MemberKind, MemberRef, Model, Name, NullFlow, NullState, Role, Symbol, Ty, TyKind, TyList,
    TypeKind, Usage,
};
use sharpsight_syntax::{BinaryOp, Kind, Node, Shape, Span, Tree, UnaryOp};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct ExpressionFacts {
    /// Before any conversion; none for `null`, a lambda and the like. Where `null_state` is known,
    /// the annotations inside it are those that flow analysis inferred.
    pub ty: Option<Ty>,
    /// After the implicit conversion, if there is one.
    pub converted: Option<Ty>,
    /// Known where nullable warnings are on and the type can hold null.
    pub null_state: Option<NullState>,
    pub has_nullable_warnings: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct ArgumentFacts {
    /// Where the argument starts.
    pub at: u32,
    pub parameter: Name,
    /// Whether it is one element of a `params` collection.
    pub is_expanded: bool,
}

struct Bound {
    site: BodySite,
    body: Body,
    parents: FxHashMap<BoundId, BoundId>,
    flow: OnceCell<NullFlow>,
}

/// Some sites of one file, bound. Nodes come from the file's tree, or from a deferred part of it.
pub struct Expressions<'a> {
    model: &'a Model,
    tree: &'a Tree,
    bodies: Vec<Bound>,
    /// Outermost first, each with the position of its body.
    by_span: FxHashMap<Span, SmallVec<[(u32, BoundId); 2]>>,
}

#[derive(Clone, Copy)]
struct Found<'b> {
    bound: &'b Bound,
    id: BoundId,
}

impl<'b> Found<'b> {
    fn node(self) -> &'b BoundNode {
        &self.bound.body[self.id]
    }

    fn children(self) -> impl DoubleEndedIterator<Item = Found<'b>> {
        self.node().children.iter().map(move |&id| Found { id, ..self })
    }

    fn parent(self) -> Option<Found<'b>> {
        self.bound.parents.get(&self.id).map(|&id| Found { id, ..self })
    }

    /// A cast may be several conversions; the last one holds the names of its type.
    fn is_written_cast(self) -> bool {
        self.node().mentions.iter().any(|mention| mention.usage == Usage::Type)
    }

    fn is_null_literal(self) -> bool {
        self.is(Kind::Literal) && self.node().ty.is_none()
    }

    fn is(self, kind: Kind) -> bool {
        matches!(self.node().kind, BoundKind::Syntax(own) if own == kind)
    }
}

impl<'a> Expressions<'a> {
    pub fn new(
        model: &'a Model,
        tree: &'a Tree,
        sites: impl IntoIterator<Item = BodySite>,
    ) -> Self {
        let mut all =
            Expressions { model, tree, bodies: Vec::new(), by_span: FxHashMap::default() };
        for site in sites.into_iter().filter(|site| !matches!(site.kind, BodyKind::Doc { .. })) {
            let (body, mut parents) = (model.bind(tree, &site, None), FxHashMap::default());
            for id in body.descendants() {
                all.by_span.entry(body[id].span).or_default().push((all.bodies.len() as u32, id));
                parents.extend(body[id].children.iter().map(|&child| (child, id)));
            }
            all.bodies.push(Bound { site, body, parents, flow: OnceCell::new() });
        }
        all
    }

    /// None for what is no value, such as a type, a namespace or the name of a method that is
    /// called.
    pub fn facts(&self, node: Node<'_>) -> Option<ExpressionFacts> {
        let (model, found) = (self.model, self.find(node)?);
        let has_nullable_warnings =
            model.has_nullable_warnings(self.tree, &found.bound.site, node.span().start);
        let flow = has_nullable_warnings.then(|| {
            found
                .bound
                .flow
                .get_or_init(|| model.null_flow(self.tree, &found.bound.site, &found.bound.body))
        });
        let ty = self.natural_type(found).map(|ty| {
            flow.and_then(|flow| flow.ty(found.id))
                .filter(|&inferred| model.same_type(inferred, ty))
                .unwrap_or(ty)
        });
        let can_be_null = ty.is_some_and(|ty| {
            !(model.is_value_type(ty) || model.is_pointer(ty))
                || model.nullable_underlying(ty).is_some()
        });
        let converted = self.converted_type(found);
        Some(ExpressionFacts {
            ty,
            converted: converted
                .filter(|&converted| ty.is_none_or(|ty| !self.is_identical(ty, converted))),
            null_state: flow
                .filter(|_| can_be_null && !self.is_subscribed_to(found))
                .and_then(|flow| flow.state(found.id)),
            has_nullable_warnings,
        })
    }

    pub fn bound(&self, node: Node<'_>) -> Option<&BoundNode> {
        Some(self.find(node)?.node())
    }

    /// How a value is converted implicitly, if it is.
    pub(crate) fn conversion(&self, node: Node<'_>) -> Option<ConversionKind> {
        let found = self.find(node)?;
        let steps = std::iter::successors(found.parent(), |step| step.parent())
            .take_while(|&step| self.converts(step));
        let kinds = steps.map(|step| match step.node().kind {
            BoundKind::Convert { kind, .. } => kind,
            _ => ConversionKind::UserDefined,
        });
        kinds.max_by_key(|&kind| kind == ConversionKind::UserDefined).or(match found.node().kind {
            BoundKind::Lambda | BoundKind::MethodReference { .. } => Some(ConversionKind::Function),
            BoundKind::Syntax(Kind::Collection) => Some(ConversionKind::Collection),
            _ => None,
        })
    }

    fn converted_type(&self, found: Found<'_>) -> Option<Ty> {
        let model = self.model;
        let is_wrapper = |outer: &Found<'_>| {
            self.converts(*outer)
                || matches!(outer.node().kind, BoundKind::Unary(UnaryOp::SuppressNullable))
        };
        let outermost =
            std::iter::successors(Some(found), |inner| inner.parent().filter(is_wrapper)).last()?;
        let (own, parent) = (outermost.node().ty, outermost.parent()?);

        match parent.node().kind {
            BoundKind::Syntax(Kind::ConstantPattern) if found.is_null_literal() => parent
                .node()
                .ty
                .filter(|&ty| model.is_reference_type(ty) || model.is_value_type(ty)),
            // Comparing a nullable value with `null` only asks whether it has a value.
            BoundKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual)
                if parent.children().any(|operand| self.unconverted(operand).is_null_literal()) =>
            {
                own.filter(|&ty| !model.is_value_type(ty))
            }
            BoundKind::Convert { .. }
                if parent.is_written_cast()
                    && (found.is(Kind::Collection)
                        || matches!(found.node().kind, BoundKind::MethodReference { .. })) =>
            {
                None
            }
            BoundKind::Unary(UnaryOp::AddressOf) => None,
            _ if outermost.id == found.id
                && matches!(found.node().kind, BoundKind::Assign { .. }) =>
            {
                None
            }
            BoundKind::Call(ref call)
                if call.role == Role::Query && parent.node().children[0] == outermost.id =>
            {
                None
            }
            _ if self.is_enum_member_in_enum(found) => {
                own.map(|ty| self.underlying(ty, found).unwrap_or(ty))
            }
            _ => own,
        }
    }

    /// In the value of an enum's member, the members of any enum are converted to their underlying
    /// type.
    fn is_enum_member_in_enum(&self, found: Found<'_>) -> bool {
        let is_of_enum =
            |id| self.model.type_def(self.model.member(id).owner).kind == TypeKind::Enum;
        matches!((&found.node().kind, found.bound.site.owner), (BoundKind::Member { member, .. }, Some(Symbol::Member(owner))) if is_of_enum(member.id) && is_of_enum(owner))
            && found.bound.site.kind == BodyKind::Initializer
    }

    fn underlying(&self, ty: Ty, found: Found<'_>) -> Option<Ty> {
        Some(
            self.model.known_type(
                found.bound.site.place.file.compilation,
                self.model.enum_underlying(ty)?,
            ),
        )
    }

    fn is_identical(&self, a: Ty, b: Ty) -> bool {
        self.model.same_type(a, b) && self.model.is_dynamic(a) == self.model.is_dynamic(b)
    }

    /// The type arguments of the method that a `Name` stands for; an extension block's come first.
    pub fn type_arguments(&self, name: Node<'_>) -> Option<TyList> {
        let is_last_part = |parent: &Node<'_>| matches!(parent.shape(), Shape::MemberAccess { name: own, .. } if own == name);
        let whole = name.parent().filter(is_last_part).unwrap_or(name);
        let call = whole.parent().filter(
            |parent| matches!(parent.shape(), Shape::Invocation { target, .. } if target == whole),
        );
        let method: &MemberRef = match &self.find(call.unwrap_or(whole))?.node().kind {
            BoundKind::Call(call) if call.role == Role::Name => &call.target,
            BoundKind::MethodReference { method, .. } => method,
            _ => return None,
        };
        let of_block = self
            .model
            .type_args(method.container)
            .iter()
            .filter(|_| self.model.is_in_extension_block(method.id));
        Some(of_block.chain(&method.type_args).copied().collect())
    }

    /// The parameters that the written arguments of a call, a creation, an indexer or an attribute
    /// go to.
    pub fn arguments(&self, node: Node<'_>) -> Vec<ArgumentFacts> {
        let written = node.children().filter(|child| child.kind() == Kind::Argument);
        let Some(call) = self.call_at(node) else { return Vec::new() };
        let parameters = &self.model.signature(call.target.id).parameters;
        let skipped =
            usize::from(call.is_extension && self.model.is_in_extension_block(call.target.id));
        let facts = written.zip(call.arguments.iter().skip(call.is_extension.into())).filter_map(
            |(argument, binding)| {
                let position = usize::from(binding.parameter).checked_sub(skipped)?;
                Some(ArgumentFacts {
                    at: argument.span().start,
                    parameter: parameters.get(position)?.name,
                    is_expanded: call.is_expanded && position + 1 == parameters.len(),
                })
            },
        );
        facts.collect()
    }

    fn call_at(&self, node: Node<'_>) -> Option<&Call> {
        match &self.find(node)?.node().kind {
            BoundKind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// Parentheses, `checked` and sometimes `!` have no bound node, and widen the span of their
    /// operand's.
    fn find(&self, node: Node<'_>) -> Option<Found<'_>> {
        let is_transparent = |outer: &Node<'_>| {
            matches!(outer.kind(), Kind::Parenthesized | Kind::Checked)
                || operand_of_suppression(*outer).is_some()
        };
        let with_span = |span: Span, node: Node<'_>| {
            let candidates = self.by_span.get(&span)?.iter();
            let found =
                candidates.map(|&(body, id)| Found { bound: &self.bodies[body as usize], id });
            found.into_iter().find(|&found| self.stands_for(found, node))
        };
        let own = std::iter::once(node).chain(node.ancestors().take_while(is_transparent));
        own.into_iter().find_map(|outer| with_span(outer.span(), node)).or_else(|| {
            match node.shape() {
                Shape::Parenthesized { expr } | Shape::Checked { expr, .. } => self.find(expr),
                Shape::Declaration { designation, .. } => with_span(designation.span(), node),
                _ => self.find(operand_of_suppression(node)?),
            }
        })
    }

    fn stands_for(&self, found: Found<'_>, node: Node<'_>) -> bool {
        let (bound, kind) = (found.node(), node.kind());
        let is_name = matches!(kind, Kind::Name | Kind::MemberAccess | Kind::PointerAccess);
        match &bound.kind {
            BoundKind::Syntax(Kind::Default) => matches!(kind, Kind::Default | Kind::Literal),
            BoundKind::Syntax(Kind::Tuple) => matches!(kind, Kind::Tuple | Kind::Declaration),
            BoundKind::Syntax(Kind::ElementAccess) => {
                matches!(kind, Kind::ElementAccess | Kind::ImplicitElementAccess)
            }
            BoundKind::Syntax(Kind::Assignment) => matches!(kind, Kind::Assignment | Kind::Unary),
            BoundKind::Syntax(Kind::ArrayCreation | Kind::ImplicitArrayCreation)
                if kind == Kind::StackAlloc =>
            {
                true
            }
            BoundKind::Syntax(Kind::Declaration | Kind::Attribute) => false,
            BoundKind::Syntax(Kind::AnonymousObject) if self.is_query_lambda_result(found) => false,
            BoundKind::Syntax(own) => *own == kind,
            BoundKind::MethodGroup | BoundKind::NamespaceName => is_name,
            BoundKind::Variable { .. }
            | BoundKind::Element { .. }
            | BoundKind::MethodReference { .. } => is_name,
            BoundKind::Member { role, .. } => is_name && *role == Role::Name,
            BoundKind::Declare(_) => kind == Kind::Declaration,
            BoundKind::Discard => matches!(kind, Kind::Declaration | Kind::Name),
            BoundKind::Convert { .. } => kind == Kind::Cast && found.is_written_cast(),
            BoundKind::Unary(UnaryOp::SuppressNullable) => operand_of_suppression(node).is_some(),
            BoundKind::Unary(_) => kind == Kind::Unary && operand_of_suppression(node).is_none(),
            BoundKind::Binary(_) => kind == Kind::Binary,
            BoundKind::Assign { compound } => {
                kind == Kind::Assignment || (*compound && kind == Kind::Unary)
            }
            BoundKind::NameOf => kind == Kind::Invocation,
            BoundKind::Lambda => kind == Kind::Lambda && !self.is_query_lambda(found),
            BoundKind::Call(call) => match call.role {
                Role::Name => kind == Kind::Invocation,
                Role::New => {
                    matches!(
                        kind,
                        Kind::ObjectCreation
                            | Kind::Attribute
                            | Kind::ConstructorInitializer
                            | Kind::PrimaryBase
                    )
                }
                Role::Index => matches!(kind, Kind::ElementAccess | Kind::ImplicitElementAccess),
                Role::Operator => matches!(kind, Kind::Unary | Kind::Binary),
                Role::Convert => kind == Kind::Cast && found.is_written_cast(),
                Role::Implicit => {
                    kind == Kind::Invocation && self.model.is_delegate(call.target.container)
                }
                _ => false,
            },
            BoundKind::Unresolved(_) => {
                bound.ty.is_some_and(|ty| self.model.is_dynamic(ty) || kind == Kind::ObjectCreation)
                    && found.children().all(|child| child.node().span != bound.span)
            }
            _ => false,
        }
    }

    fn is_query_lambda(&self, lambda: Found<'_>) -> bool {
        lambda.parent().is_some_and(
            |call| matches!(&call.node().kind, BoundKind::Call(call) if call.role == Role::Query),
        )
    }

    fn is_query_lambda_result(&self, pair: Found<'_>) -> bool {
        pair.children().any(|value| value.node().span == pair.node().span)
    }

    /// Whether it is an implicit conversion of its operand.
    fn converts(&self, found: Found<'_>) -> bool {
        let is_conversion = match &found.node().kind {
            BoundKind::Call(call) => {
                self.model.member(call.target.id).kind == MemberKind::Conversion
            }
            kind => matches!(kind, BoundKind::Convert { .. }),
        };
        is_conversion
            && !found.is_written_cast()
            && found.children().all(|operand| operand.node().span == found.node().span)
    }

    fn unconverted<'b>(&self, mut found: Found<'b>) -> Found<'b> {
        while let Some(operand) = found.children().next().filter(|_| self.converts(found)) {
            found = operand;
        }
        found
    }

    /// The bound node of a target-typed expression has its target's type; this is the one that it
    /// had before.
    fn natural_type(&self, found: Found<'_>) -> Option<Ty> {
        let (model, ty) = (self.model, found.node().ty?);
        match found.node().kind {
            BoundKind::Lambda => found
                .parent()
                .filter(|outer| {
                    matches!(
                        outer.node().kind,
                        BoundKind::Convert { kind: ConversionKind::FunctionType, .. }
                    )
                })
                .map(|_| ty),
            BoundKind::MethodReference { .. } | BoundKind::Syntax(Kind::Collection) => None,
            BoundKind::Unary(UnaryOp::AddressOf)
                if matches!(model.kind(ty), TyKind::FunctionPointer(_)) =>
            {
                None
            }
            BoundKind::Syntax(Kind::Conditional | Kind::SwitchExpression) => {
                let values = found.children().skip(1).filter_map(|branch| {
                    if branch.is(Kind::SwitchArm) {
                        branch.children().next_back()
                    } else {
                        Some(branch)
                    }
                });
                let types: Vec<_> = values
                    .filter(|value| !self.unconverted(*value).is(Kind::Throw))
                    .map(|value| self.type_before_target(self.unconverted(value)))
                    .collect();
                let shared = types.first().copied().flatten().filter(|&first| {
                    types.iter().all(|own| own.is_some_and(|own| model.same_type(own, first)))
                });
                let has_target = types.iter().flatten().any(|&own| model.same_type(own, ty));
                if has_target { Some(ty) } else { shared }
            }
            BoundKind::Member { ref member, .. } if self.is_enum_member_in_enum(found) => {
                Some(member.container)
            }
            BoundKind::Assign { compound: true }
                if found.children().next().is_some_and(|target| self.is_event(target)) =>
            {
                Some(model.known_type(found.bound.site.place.file.compilation, Known::Void))
            }
            BoundKind::Syntax(Kind::Tuple) => {
                let elements = found
                    .children()
                    .map(|element| self.type_before_target(self.unconverted(element)));
                self.with_elements(ty, &elements.collect::<Option<TyList>>()?)
            }
            _ => Some(ty),
        }
    }

    fn is_subscribed_to(&self, found: Found<'_>) -> bool {
        let is_compound = |outer: Found<'_>| {
            matches!(outer.node().kind, BoundKind::Assign { compound: true })
                && outer.node().children[0] == found.id
        };
        self.is_event(found) && found.parent().is_some_and(is_compound)
    }

    fn is_event(&self, found: Found<'_>) -> bool {
        matches!(&found.node().kind, BoundKind::Member { member, .. } if self.model.member(member.id).kind == MemberKind::Event)
    }

    /// `default` and `new()` are said to have their target's type, but lend none to the expression
    /// around them.
    fn type_before_target(&self, found: Found<'_>) -> Option<Ty> {
        let node = found.node();
        let is_bare = match &node.kind {
            BoundKind::Syntax(Kind::Default) => node.children.is_empty(),
            BoundKind::Call(call) => call.role == Role::New && call.at == call.site.start,
            _ => false,
        };
        self.natural_type(found).filter(|_| !is_bare)
    }

    fn with_elements(&self, tuple: Ty, elements: &[Ty]) -> Option<Ty> {
        let (def, args) = (self.model.definition(tuple)?, self.model.type_args(tuple));
        let (own, rest) = elements.split_at(elements.len().min(7));
        let rest = args.get(7).and_then(|&nested| self.with_elements(nested, rest));
        Some(self.model.named(def, own.iter().copied().chain(rest)))
    }
}

fn operand_of_suppression(node: Node<'_>) -> Option<Node<'_>> {
    if let Shape::Unary { op: UnaryOp::SuppressNullable, operand, .. } = node.shape() {
        Some(operand)
    } else {
        None
    }
}
