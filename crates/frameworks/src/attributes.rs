//! The attributes of a declaration, with the values of their arguments.

use sharpsight_semantic::{Body, BodyKind, BoundId, BoundKind, FileId, Role, Symbol, Ty};
use sharpsight_syntax::Kind;

use super::context::{Ancestor, Context, Evidence};
use super::startup::{Evaluator, FrameId, Invocation, Operand};

pub(super) struct Attribute<'s> {
    /// Its class, then that one's supertypes.
    ancestry: Vec<Ancestor>,
    /// Those that reach the first constructor that is not source: a derived attribute passes on
    /// what it likes.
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

/// Those on a type or a member of the source, in all its declarations.
pub(super) fn attributes_of<'s>(cx: &Context<'s>, symbol: Symbol) -> Vec<Attribute<'s>> {
    in_headers(cx, symbol, |body| vec![body.root])
}

/// Those on the parameters of a method or a constructor, or of a type's primary constructor.
pub(super) fn parameter_attributes<'s>(cx: &Context<'s>, symbol: Symbol) -> Vec<Attribute<'s>> {
    in_headers(cx, symbol, |body| {
        let children = body[body.root].children.iter().copied();
        children.filter(|&id| matches!(body[id].kind, BoundKind::Syntax(Kind::Parameter))).collect()
    })
}

fn in_headers<'s>(
    cx: &Context<'s>,
    symbol: Symbol,
    holders: impl Fn(&Body) -> Vec<BoundId>,
) -> Vec<Attribute<'s>> {
    let mut found = Vec::new();
    for site in cx.sites_of(symbol) {
        if site.kind == BodyKind::Header && cx.text(site.place.file, site.span).contains('[') {
            let (mut evaluator, body) = (Evaluator::new(cx), cx.body(site));
            let frame = evaluator.open(site);
            for holder in holders(&body) {
                found.extend(attributes_in(&mut evaluator, frame, &body, site.place.file, holder));
            }
        }
    }
    found
}

/// Those among the children of a node.
pub(super) fn attributes_in<'s>(
    evaluator: &mut Evaluator<'_, 's>,
    frame: FrameId,
    body: &Body,
    file: FileId,
    holder: BoundId,
) -> Vec<Attribute<'s>> {
    let nodes = body[holder].children.iter().map(|&id| &body[id]);
    let read = |node: &sharpsight_semantic::BoundNode| {
        let cx = evaluator.context();
        let (&creation, assignments) = node.children.split_first()?;
        let mut call = evaluator.invocation(frame, creation)?;
        // Constructors that call one another in a ring do not compile; this bounds them.
        for _ in 0..16 {
            let Some(inner) = base_call(evaluator, &call) else { break };
            call = inner;
        }
        let named = assignments.iter().filter_map(|&id| match body[id].children[..] {
            [target, value] => {
                Some((cx.text(file, body[target].span), evaluator.operand(frame, value)))
            }
            _ => None,
        });
        let (named, source) = (named.collect(), cx.text(file, node.span));
        Some(Attribute {
            ancestry: cx.ancestry(node.ty?, file),
            arguments: call.arguments,
            named,
            source,
            file,
            at: node.span.start,
        })
    };
    nodes
        .filter(|node| matches!(node.kind, BoundKind::Syntax(Kind::Attribute)))
        .filter_map(read)
        .collect()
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
    let constructs = |id: &BoundId| match &body[*id].kind {
        BoundKind::Call(call) => matches!(call.role, Role::New | Role::Implicit),
        BoundKind::Unresolved(failure) => failure.role == Role::New,
        _ => false,
    };
    let inner = body[body.root].children.iter().copied().find(constructs)?;
    let frame = evaluator.open_for(site, constructor, call);
    evaluator.invocation(frame, inner)
}

/// How answers say who may make a request.
pub(super) mod authorization {
    use super::{Attribute, Context};
    use crate::startup::one_line;
    use crate::tables::{ALLOW_ANONYMOUS, AUTHORIZE};

    pub const ANONYMOUS: &str = "anonymous";

    pub fn of(policies: &[String]) -> String {
        if policies.is_empty() {
            "authorize".to_owned()
        } else {
            format!("authorize({})", policies.join(", "))
        }
    }

    pub fn among(cx: &Context, attributes: &[Attribute]) -> Vec<String> {
        let demand = |attribute: &Attribute| {
            if attribute.is(cx, ALLOW_ANONYMOUS).is_some() {
                return Some(ANONYMOUS.to_owned());
            }
            attribute.is(cx, AUTHORIZE)?;
            if cx.is(attribute.class(), AUTHORIZE, attribute.file).is_none() {
                return Some(one_line(attribute.source));
            }
            let policy = attribute
                .arguments
                .first()
                .or(attribute.named("Policy"))
                .map(|policy| policy.text());
            let labelled =
                |(name, label)| Some(format!("{label}: {}", attribute.named(name)?.text()));
            let others = [("Roles", "roles"), ("AuthenticationSchemes", "schemes")]
                .into_iter()
                .filter_map(labelled);
            Some(of(&policy.into_iter().chain(others).collect::<Vec<_>>()))
        };
        attributes.iter().filter_map(demand).collect()
    }

    /// All demands hold at once, unless anonymous access is allowed anywhere among them.
    pub fn combined(demands: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut all: Vec<String> = Vec::new();
        for demand in demands {
            if demand == ANONYMOUS {
                return vec![demand];
            } else if !all.contains(&demand) {
                all.push(demand);
            }
        }
        all
    }
}
