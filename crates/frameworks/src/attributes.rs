//! Attributes as a framework sees them: by the classes that they derive from, and with their
//! arguments evaluated as far as startup code can be.

pub(crate) mod authorization;

use sharpsight_semantic::{self as semantic, Body, BodyKind, Bound, BoundId, FileId, Place};
use sharpsight_semantic::{Role, Symbol, Ty};

use super::context::{Ancestor, Context, Evidence};
use super::startup::{Evaluator, FrameId, Invocation, Operand};

/// Constructors that call one another in a ring do not compile, but must not hang the walk.
const MAX_CONSTRUCTOR_CHAIN: usize = 16;

pub(super) struct Attribute<'s> {
    /// Its class, then that one's supertypes.
    ancestry: Vec<Ancestor>,
    /// The arguments that reach the first compiled constructor. With
    /// `class ApiAttribute(string path) : RouteAttribute("api/" + path)`, `[Api("cart")]` has the
    /// argument `api/cart`.
    pub arguments: Vec<Operand<'s>>,
    named: Vec<(&'s str, Operand<'s>)>,
    pub source: &'s str,
    pub file: FileId,
    pub at: u32,
}

impl<'s> Attribute<'s> {
    pub fn class(&self) -> Ty {
        self.ancestry[0].0
    }

    /// Whether it is of the class with a dotted name, or of one derived from that.
    pub fn is(&self, cx: &Context, dotted: &str) -> Option<Evidence> {
        cx.among(&self.ancestry, dotted).map(|(_, evidence)| evidence)
    }

    pub fn named(&self, wanted: &str) -> Option<&Operand<'s>> {
        self.named.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value)
    }
}

/// The attributes on a type or a member of the source, in all its declarations.
pub(super) fn attributes_of<'s>(cx: &Context<'s>, symbol: Symbol) -> Vec<Attribute<'s>> {
    let semantics = cx.snapshot.semantics(cx.control);
    in_headers(cx, symbol, |place| semantics.attributes_at(symbol, place).collect())
}

/// The attributes on the parameters of a method, a constructor or a type's primary constructor.
pub(super) fn parameter_attributes<'s>(cx: &Context<'s>, symbol: Symbol) -> Vec<Attribute<'s>> {
    let semantics = cx.snapshot.semantics(cx.control);
    in_headers(cx, symbol, |place| semantics.parameter_attributes_at(symbol, place).collect())
}

/// Evaluates the attributes that `authored_at` lists for each declaration of a symbol.
fn in_headers<'s>(
    cx: &Context<'s>,
    symbol: Symbol,
    authored_at: impl Fn(Place) -> Vec<semantic::Attribute<'s>>,
) -> Vec<Attribute<'s>> {
    let mut found = Vec::new();
    for site in cx.sites_of(symbol).into_iter().filter(|site| site.kind == BodyKind::Header) {
        let written = authored_at(site.place);
        if written.is_empty() {
            continue;
        }
        let header = cx.body(site);
        let mut evaluator = Evaluator::new(cx);
        let frame = evaluator.open(site);
        for id in written.into_iter().filter_map(|attribute| attribute.node_in(&header)) {
            found.extend(evaluate(&mut evaluator, frame, &header, site.place.file, id));
        }
    }
    found
}

/// The attributes on a lambda or a local function, whose bound node is `function`.
pub(super) fn attributes_in<'s>(
    evaluator: &mut Evaluator<'_, 's>,
    frame: FrameId,
    body: &Body,
    file: FileId,
    function: BoundId,
) -> Vec<Attribute<'s>> {
    body.children(function).filter_map(|id| evaluate(evaluator, frame, body, file, id)).collect()
}

/// Evaluates a bound node, if it is an attribute.
fn evaluate<'s>(
    evaluator: &mut Evaluator<'_, 's>,
    frame: FrameId,
    body: &Body,
    file: FileId,
    id: BoundId,
) -> Option<Attribute<'s>> {
    let Bound::Attribute { constructor, named_values } = body.shape(id) else { return None };
    let cx = evaluator.context();
    let mut call = evaluator.invocation(frame, constructor)?;
    for _ in 0..MAX_CONSTRUCTOR_CHAIN {
        let Some(inner) = base_call(evaluator, &call) else { break };
        if inner.class.is_some_and(|class| cx.name_of(class) == "Attribute") {
            break;
        }
        call = inner;
    }
    let mut named = Vec::new();
    for &assignment in named_values {
        if let Bound::Assign { target, value } = body.shape(assignment) {
            named.push((cx.text(file, body[target].span), evaluator.operand(frame, value)));
        }
    }
    let node = &body[id];
    Some(Attribute {
        ancestry: cx.ancestry(node.ty?, file),
        arguments: call.arguments,
        named,
        source: cx.text(file, node.span),
        file,
        at: node.span.start,
    })
}

/// The call of `base` or `this` that a constructor of the source makes, given a call of it.
fn base_call<'s>(
    evaluator: &mut Evaluator<'_, 's>,
    call: &Invocation<'s>,
) -> Option<Invocation<'s>> {
    let cx = evaluator.context();
    let constructor = cx.entity(Symbol::Member(call.target.as_ref()?.id)).member()?;
    let header_of_class =
        || cx.sites_of(Symbol::Type(cx.model.member(constructor).owner)).first().copied();
    let site = cx.code_of(constructor).or_else(header_of_class)?;
    let body = cx.body(site);
    let constructs = |&id: &BoundId| match body.shape(id) {
        Bound::Call { call, .. } => matches!(call.role, Role::New | Role::Implicit),
        Bound::Unresolved { failure, .. } => failure.role == Role::New,
        _ => false,
    };
    let inner = body.children(body.root).find(constructs)?;
    let frame = evaluator.open_for(site, constructor, call);
    evaluator.invocation(frame, inner)
}
