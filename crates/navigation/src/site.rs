//! What the code at a place means: the overload that it calls, its types and its arguments, or why
//! it does not bind.

use serde_json::Value as Json;
use sharpsight_semantic::{
    Bound, BoundCode, BoundRef, Call, ConversionKind, FileId, MemberKind, MemberRef, Model,
    NullState, Nullability, Qualify, Symbol, Ty, TyKind, Use,
};
use sharpsight_syntax::{Kind, Node, Shape, Span};
use sharpsight_workspace::{Control, Snapshot};

use crate::entity::{Entity, distinct};
use crate::error::AnalysisError;
use crate::location::{Location, inputs_of, project_of};
use crate::signature::{constant_json, constructed_signature};
use crate::unresolved::Cause;
use crate::{select, variables};

/// An expression, as a compilation sees it.
pub struct Site<'s> {
    pub location: Location<'s>,
    /// The project and framework, as `project` takes them.
    pub context: String,
    pub value: Value<'s>,
    pub target: Option<Target<'s>>,
    pub arguments: Vec<Argument<'s>>,
    pub failure: Option<Failure<'s>>,
    /// What else in the expression does not bind.
    pub inner_failures: Vec<Failure<'s>>,
    /// The file's other compilations in which it means something else.
    pub elsewhere: Vec<Site<'s>>,
}

#[derive(Default)]
pub struct Value<'s> {
    /// On one line.
    pub text: String,
    /// None for `null`, a lambda and the like.
    pub ty: Option<String>,
    pub converted_type: Option<String>,
    /// The kind of the implicit conversion.
    pub conversion: Option<&'static str>,
    /// `annotated`, `not-annotated` or `oblivious`, for a type that is no value type.
    pub annotation: Option<&'static str>,
    /// `maybe-null` or `not-null`, where nullable warnings are on.
    pub null_state: Option<&'static str>,
    pub constant: Option<Json>,
    /// The local or parameter that it is, with its declared type.
    pub variable: Option<(Entity<'s>, String)>,
}

pub struct Target<'s> {
    pub member: Entity<'s>,
    /// With its type arguments in place of its type parameters.
    pub signature: String,
    /// Each type parameter of the member and of its type, with its argument.
    pub type_arguments: Vec<(&'s str, String)>,
    /// Whether an extension is called as if it were an instance member.
    pub is_reduced_extension: bool,
}

pub struct Argument<'s> {
    /// `explicit`, `receiver`, `params` for one element of such a collection, or `default` for one
    /// that is left out.
    pub kind: &'static str,
    /// Its name and type; none if the call does not bind.
    pub parameter: Option<(&'s str, String)>,
    /// `ref`, `out`, `in` or nothing.
    pub passing: &'static str,
    pub value: Value<'s>,
}

pub struct Failure<'s> {
    pub location: Location<'s>,
    pub name: &'s str,
    pub cause: Cause,
    /// The compiler's error, unless the fault lies elsewhere.
    pub code: Option<String>,
    pub candidates: Vec<Entity<'s>>,
}

impl Site<'_> {
    fn meaning(&self) -> (Option<String>, bool) {
        (self.target.as_ref().and_then(|target| target.member.id()), self.failure.is_some())
    }
}

/// None unless `written` is a place with a column or a name, and an expression stands there.
pub fn examine<'s>(
    snapshot: &'s Snapshot,
    written: &str,
    project: Option<&str>,
    control: &Control,
) -> Result<Option<Site<'s>>, AnalysisError> {
    let Some((file, offset)) = select::offset_of(snapshot, written, project)? else {
        return Ok(None);
    };
    let Some(mut site) = site_at(snapshot, file, offset, control)? else { return Ok(None) };
    for &other in snapshot.source(file).ids.iter().filter(|&&other| other != file) {
        let differs = |there: &Site| {
            there.meaning() != site.meaning() && (there.target.is_some() || there.failure.is_some())
        };
        let there = site_at(snapshot, other, offset, control)?.filter(differs);
        site.elsewhere.extend(there);
    }
    Ok(Some(site))
}

fn site_at<'s>(
    snapshot: &'s Snapshot,
    file: FileId,
    offset: u32,
    control: &Control,
) -> Result<Option<Site<'s>>, AnalysisError> {
    let (tree, mut uses) = (snapshot.outline(file), Vec::new());
    for (index, site) in snapshot.bodies(file).iter().enumerate() {
        if site.span.contains(offset) {
            uses.extend(&snapshot.facts(file, index, control)?.uses);
        }
    }
    let code = snapshot.semantics(control).code_at(file, offset)?;
    let reader = Reader { snapshot, model: snapshot.model(), file, code, uses };
    let outer = tree.node_at(offset);
    let body = (outer.kind() == Kind::Deferred).then(|| tree.parse_deferred(outer));
    Ok(reader.site(body.as_ref().map_or(outer, |body| body.node_at(offset)), offset))
}

struct Reader<'s, 'c> {
    snapshot: &'s Snapshot,
    model: &'s Model,
    file: FileId,
    code: BoundCode<'c>,
    uses: Vec<&'s Use>,
}

impl<'s> Reader<'s, '_> {
    fn site(&self, innermost: Node, offset: u32) -> Option<Site<'s>> {
        let node = self.expression_at(innermost);
        let failed = self.uses.iter().filter_map(|found| found.target.as_ref().err());
        let mut failed: Vec<_> =
            failed.filter(|failure| node.span().covers(failure.site)).collect();
        let own_name = name_of_callee(node).map_or(Span::new(offset, offset + 1), Node::span);
        let own = failed.iter().position(|failure| {
            own_name.contains(failure.site.start) || failure.site.contains(offset)
        });
        let failure = own.map(|own| self.failure(failed.remove(own)));
        // A name that is looked for twice, as a type and as a constructor, fails once.
        failed.retain(|other| !own_name.contains(other.site.start));
        let bound = self.code.node_at(node);
        if bound.is_none() && failure.is_none() {
            return None;
        }
        let (target, arguments) = match bound.map(BoundRef::shape) {
            Some(Bound::Call { call, .. }) => {
                (Some(self.target(&call.target, call.is_extension)), self.arguments(node, call))
            }
            Some(Bound::Member { member, .. } | Bound::MethodReference { method: member, .. }) => {
                (Some(self.target(member, false)), Vec::new())
            }
            _ if node.kind() == Kind::Tuple => (None, Vec::new()),
            _ => (
                None,
                written_arguments(node).map(|argument| self.unbound_argument(argument)).collect(),
            ),
        };
        let compilation = self.file.compilation;
        let (project, inputs) =
            (project_of(self.snapshot, compilation), inputs_of(self.snapshot, compilation));
        Some(Site {
            location: Location::new(self.snapshot, self.file, offset),
            context: format!("{}({})", project.name, inputs.framework),
            value: self.value(node),
            target,
            arguments,
            failure,
            inner_failures: failed.into_iter().map(|failure| self.failure(failure)).collect(),
            elsewhere: Vec::new(),
        })
    }

    /// A name stands for the access that it ends, a method's for its call, and a type's for its
    /// creation.
    fn expression_at<'t>(&self, mut node: Node<'t>) -> Node<'t> {
        if let Shape::Argument { expr, .. } = node.shape() {
            return expr;
        }
        while let Some(parent) = node.parent() {
            let is_its_name = match parent.shape() {
                Shape::MemberAccess { name, .. } | Shape::PointerAccess { name, .. } => {
                    name == node
                }
                Shape::Invocation { target, .. } => {
                    target == node && self.code.node_at(node).is_none()
                }
                Shape::ObjectCreation { ty: Some(ty), .. }
                | Shape::PrimaryBase { ty, .. }
                | Shape::Attribute { name: ty, .. } => ty == node,
                _ => false,
            };
            if !is_its_name {
                break;
            }
            node = parent;
        }
        node
    }

    fn display(&self, ty: Ty) -> String {
        self.model.display(ty, Qualify::Types)
    }

    fn value(&self, node: Node) -> Value<'s> {
        let text = node.text().split_whitespace().collect::<Vec<_>>().join(" ");
        let Some((facts, bound)) = self.code.facts(node).zip(self.code.node_at(node)) else {
            return Value { text, ..Value::default() };
        };
        let (shape, bound) = (bound.shape(), bound.node());
        let variable = match shape {
            Bound::Variable { symbol, site } => {
                let declared_at =
                    variables::declaration_of(self.snapshot, symbol, self.file, site.start);
                bound.ty.map(|ty| {
                    (Entity { declared_at, ..Entity::new(self.snapshot, symbol) }, self.display(ty))
                })
            }
            _ => None,
        };
        let annotation = |ty: Ty| match ty.nullability() {
            Nullability::Annotated => "annotated",
            Nullability::NotAnnotated => "not-annotated",
            Nullability::Oblivious => "oblivious",
        };
        let can_be_annotated =
            |&ty: &Ty| !self.model.is_value_type(ty) && !self.model.is_unknown(ty);
        Value {
            text,
            ty: facts.ty.map(|ty| self.display(ty)),
            converted_type: facts.converted.map(|ty| self.display(ty)),
            conversion: self
                .code
                .conversion(node)
                .filter(|_| facts.converted.is_some())
                .map(conversion_name),
            annotation: bound
                .ty
                .filter(|_| facts.ty.is_some())
                .filter(can_be_annotated)
                .map(annotation),
            null_state: facts
                .null_state
                .map(|it| if it == NullState::MaybeNull { "maybe-null" } else { "not-null" }),
            constant: bound
                .constant
                .as_ref()
                .and_then(|constant| constant_json(self.model, constant, bound.ty)),
            variable,
        }
    }

    fn target(&self, used: &MemberRef, is_reduced_extension: bool) -> Target<'s> {
        let (model, member) = (self.model, self.model.member(used.id));
        let of_type =
            model.type_def(member.owner).type_params.iter().zip(model.type_args(used.container));
        let substituted = of_type.chain(member.type_params.iter().zip(&used.type_args));
        let type_arguments = substituted
            .filter(|&(&parameter, &argument)| {
                *model.kind(argument) != TyKind::Parameter(parameter)
            })
            .map(|(&parameter, &argument)| {
                (model.type_param(parameter).name.as_str(), self.display(argument))
            });
        let entity = match member.local_at() {
            Some(at) => {
                let symbol = Symbol::Local { name: member.name, at };
                Entity {
                    snapshot: self.snapshot,
                    symbol,
                    declared_at: Some((self.file, at)),
                    lambda: None,
                }
            }
            None => Entity::new(self.snapshot, Symbol::Member(used.id)),
        };
        Target {
            member: entity,
            signature: constructed_signature(model, used),
            type_arguments: type_arguments.collect(),
            is_reduced_extension,
        }
    }

    fn arguments(&self, node: Node, call: &Call) -> Vec<Argument<'s>> {
        let (model, signature) = (self.model, self.model.signature_of(&call.target));
        let member = model.member(call.target.id);
        // The receiver of an extension block's member is numbered before the member's own
        // parameters.
        let in_block = call.is_extension && model.is_in_extension_block(call.target.id);
        let receiver = in_block.then(|| *model.receiver(member.owner));
        let parameters: Vec<_> =
            receiver.into_iter().chain(signature.parameters.iter().copied()).collect();
        let mut written: Vec<_> = match member.kind {
            MemberKind::Operator => node.children().map(Some).collect(),
            MemberKind::Conversion => vec![node.children().next_back()],
            _ => written_arguments(node).map(|argument| argument.children().next_back()).collect(),
        };
        if call.is_extension {
            written.insert(0, receiver_of(node));
        }
        let described =
            |index: usize| parameters.get(index).map(|it| (it.name.as_str(), self.display(it.ty)));
        let given =
            call.arguments.iter().zip(written).enumerate().map(|(position, (binding, value))| {
                let index = usize::from(binding.parameter);
                let kind = if call.is_extension && position == 0 {
                    "receiver"
                } else if call.is_expanded && index + 1 == parameters.len() {
                    "params"
                } else {
                    "explicit"
                };
                let value = value.map(|value| self.value(value)).unwrap_or_default();
                Argument {
                    kind,
                    parameter: described(index),
                    passing: binding.ref_kind.prefix().trim(),
                    value,
                }
            });
        let is_left_out =
            |&index: &usize| call.arguments.iter().all(|it| usize::from(it.parameter) != index);
        let left_out = (0..parameters.len()).filter(is_left_out).map(|index| Argument {
            kind: "default",
            parameter: described(index),
            passing: "",
            value: Value::default(),
        });
        given.chain(left_out).collect()
    }

    fn unbound_argument(&self, argument: Node) -> Argument<'s> {
        let mut value =
            argument.children().next_back().map(|value| self.value(value)).unwrap_or_default();
        value.text = argument.text().split_whitespace().collect::<Vec<_>>().join(" ");
        Argument { kind: "explicit", parameter: None, passing: "", value }
    }

    fn failure(&self, failed: &sharpsight_semantic::Unresolved) -> Failure<'s> {
        let candidates =
            failed.candidates.iter().filter(|&&id| self.model.member(id).local_at().is_none());
        Failure {
            location: Location::new(self.snapshot, self.file, failed.site.start),
            name: failed.name.as_str(),
            cause: Cause::of(self.snapshot, self.file, failed),
            code: failed.code().map(|code| code.to_string()),
            candidates: distinct(
                candidates.map(|&id| Entity::new(self.snapshot, Symbol::Member(id))),
            ),
        }
    }
}

fn written_arguments(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|child| child.kind() == Kind::Argument)
}

/// The last name of what a call or a creation calls.
fn name_of_callee(node: Node<'_>) -> Option<Node<'_>> {
    let callee = match node.shape() {
        Shape::Invocation { target, .. } => target,
        Shape::ObjectCreation { ty, .. } => ty?,
        _ => return None,
    };
    Some(if let Shape::MemberAccess { name, .. } = callee.shape() { name } else { callee })
}

fn receiver_of(call: Node<'_>) -> Option<Node<'_>> {
    let Shape::MemberAccess { target, .. } = call.children().next()?.shape() else { return None };
    if target.kind() != Kind::ConditionalReceiver {
        return Some(target);
    }
    let before = |outer: Node<'_>| {
        outer.children().next().is_some_and(|it| it.span().end <= target.span().start)
    };
    call.ancestors()
        .find(|&outer| outer.kind() == Kind::ConditionalAccess && before(outer))?
        .children()
        .next()
}

fn conversion_name(kind: ConversionKind) -> &'static str {
    use ConversionKind::*;
    match kind {
        Identity => "identity",
        Numeric => "numeric",
        Constant => "constant",
        Enumeration => "enumeration",
        Nullable => "nullable",
        NullLiteral => "null literal",
        DefaultLiteral => "default literal",
        Reference => "reference",
        Boxing => "boxing",
        Unboxing => "unboxing",
        Dynamic => "dynamic",
        Tuple => "tuple",
        Span => "span",
        InlineArray => "inline array",
        Pointer => "pointer",
        UserDefined => "user-defined",
        InterpolatedString | InterpolatedStringHandler => "interpolated string",
        Function | FunctionType => "function",
        Collection => "collection expression",
        Branches | TargetTyped => "target-typed",
        Unknown => "unknown",
    }
}
