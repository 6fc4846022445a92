//! Uses of what is marked `[Obsolete]` or `[Experimental]`, whether they are spelled or not.

use sharpsight_syntax::{Shape, Span, UnaryOp};

use super::Rule;
use super::obsolete_context::{is_excused, local_deprecation};
use super::written::{all_nodes, dotted_name, syntax_around};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::subjects::{Speller, Subject, Subjects};
use crate::declared::{Deprecation, DeprecationKind};
use crate::{
    BodyKind, Bound, BoundId, Call, MemberId, MemberKind, Name, Premise, Role, Symbol, Ty, Usage,
    Use,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(deprecated_uses)];

problems! {
    /// `Run()`, for `[Obsolete] void Run()`.
    ObsoleteUse { used: Used, id: Option<Name> } => {
        code: Warning(612),
        premise: Premise::Types,
        message: "{used} is obsolete",
        custom_id: id,
    }

    /// `Run()`, for `[Obsolete("Use Start.")] void Run()`.
    ObsoleteUseWithAdvice { used: Used, advice: String, id: Option<Name> } => {
        code: Warning(618),
        premise: Premise::Types,
        message: "{used} is obsolete: {advice}",
        custom_id: id,
    }

    /// `Run()`, for `[Obsolete("Use Start.", true)] void Run()`.
    ForbiddenUse { used: Used, advice: String, id: Option<Name> } => {
        code: Error(619),
        premise: Premise::Types,
        message: "{used} is obsolete, and may not be used: {advice}",
        custom_id: id,
    }

    /// `new Cart { 1 }`, for `[Obsolete("Use Put.")] void Add(int item)`.
    ObsoleteAddWithAdvice { used: Used, advice: String, id: Option<Name> } => {
        code: Warning(1062),
        premise: Premise::Types,
        message: "the element is added by {used}, which is obsolete: {advice}",
        custom_id: id,
    }

    /// `new Cart { 1 }`, for `[Obsolete("Use Put.", true)] void Add(int item)`.
    ForbiddenAdd { used: Used, advice: String, id: Option<Name> } => {
        code: Error(1063),
        premise: Premise::Types,
        message: "the element is added by {used}, which may not be used: {advice}",
        custom_id: id,
    }

    /// `new Cart { 1 }`, for `[Obsolete] void Add(int item)`.
    ObsoleteAdd { used: Used, id: Option<Name> } => {
        code: Warning(1064),
        premise: Premise::Types,
        message: "the element is added by {used}, which is obsolete",
        custom_id: id,
    }

    /// `Run()`, for `[Experimental("SHOP1")] void Run()`.
    ExperimentalUse { used: Used, id: Option<Name> } => {
        code: Warning(9204),
        premise: Premise::Types,
        message: "{used} is experimental, and may change; suppress this id to use it",
        custom_id: id,
    }
}

/// What has the attribute.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Used {
    /// No further part of a source type could take its attribute away, so the problem rests only
    /// on a compiled one.
    Type {
        ty: Ty,
        is_compiled: bool,
    },
    Member(MemberId),
    Accessor(MemberId, &'static str),
    /// The method by which an initializer or a collection expression adds an element.
    Add(MemberId),
}

impl Subject for Used {
    fn spell(&self, speller: &Speller<'_>) -> String {
        match self {
            Used::Type { ty, .. } => ty.spell(speller),
            Used::Member(id) | Used::Add(id) => id.spell(speller),
            Used::Accessor(id, keyword) => format!("{}.{keyword}", id.spell(speller)),
        }
    }

    fn add_to(&self, subjects: &mut Subjects) {
        match self {
            Used::Type { is_compiled: false, .. } => {}
            Used::Type { ty, .. } => ty.add_to(subjects),
            Used::Member(id) | Used::Add(id) | Used::Accessor(id, _) => id.add_to(subjects),
        }
    }
}

fn deprecated_uses(check: &mut BodyCheck<'_>) {
    for id in all_nodes(check) {
        uses_of_node(check, id);
    }
}

fn uses_of_node(check: &mut BodyCheck<'_>, id: BoundId) {
    let body = check.body;
    for mention in &body[id].mentions {
        named_type(check, id, mention);
    }
    match body.shape(id) {
        Bound::Member { member, receiver, .. } => used_member(check, id, member.id, receiver),
        Bound::MethodReference { method, receiver, .. } => {
            used_member(check, id, method.id, receiver);
        }
        Bound::Call { call, receiver, .. } => used_member(check, id, call.target.id, receiver),
        _ => {}
    }
}

fn named_type(check: &mut BodyCheck<'_>, node: BoundId, mention: &Use) {
    let (model, Some(ty)) = (check.model, mention.ty) else { return };
    // The interface of an explicit implementation was warned of in the base list.
    let interface = crate::declared::Header::of(check.tree.node(check.site.place.node)).interface;
    if interface.is_some_and(|it| it.span().covers(mention.site)) && model.is_interface(ty) {
        return;
    }
    let name = model.definition(ty).map(|def| model.type_def(def).name);
    let written = check.text[mention.site.range()].trim_start_matches('@');
    let is_alias = mention.usage != Usage::Attribute && name.is_none_or(|name| name != written);
    if !is_alias {
        return used_type(check, mention, ty);
    }
    // A use of an alias is one of all the types in its target, except before the dot of a member.
    let mut parts = vec![ty];
    while let Some(part) = parts.pop() {
        parts.extend(model.kind(part).components());
        let is_marked = |def| model.deprecation(Symbol::Type(def)).is_some();
        if model.definition(part).is_some_and(is_marked) && !is_receiver(check, node) {
            used_type(check, mention, part);
        }
    }
}

fn is_receiver(check: &BodyCheck<'_>, node: BoundId) -> bool {
    check.ancestors(node).next().is_some_and(|parent| match check.body.shape(parent) {
        Bound::Member { receiver, .. }
        | Bound::MethodReference { receiver, .. }
        | Bound::Call { receiver, .. } => receiver == Some(node),
        _ => false,
    })
}

fn used_type(check: &mut BodyCheck<'_>, mention: &Use, ty: Ty) {
    let model = check.model;
    let Some(def) = model.definition(ty) else { return };
    let Some(deprecation) = model.deprecation(Symbol::Type(def)) else { return };
    // The target of an alias is reported where the alias is used.
    let is_in_alias = syntax_around(check, mention.site.start)
        .any(|node| matches!(node.shape(), Shape::UsingDirective { alias: Some(_), .. }));
    if !is_in_alias {
        let span = dotted_name(check, mention.site).map_or(mention.site, |name| name.span());
        report(check, span, Used::Type { ty, is_compiled: !model.is_source(def) }, deprecation);
    }
}

/// It is the first declaration of a virtual member that counts, and not its overrides. Only
/// `base.Run()` also heeds the override that it calls.
fn used_member(check: &mut BodyCheck<'_>, node: BoundId, id: MemberId, receiver: Option<BoundId>) {
    let (model, body) = (check.model, check.body);
    if let Some(name_at) = model.member(id).local_at() {
        if let Some(deprecation) = local_deprecation(check, name_at) {
            report(check, body[node].span, Used::Member(id), &deprecation);
        }
        return;
    }
    let first = model.overriding_chain(id).last().unwrap_or(id);
    let is_on_base = || receiver.is_some_and(|it| matches!(body.shape(it), Bound::Base));
    let marked = |id| Some((id, model.deprecations(Symbol::Member(id))?));
    let Some((id, all)) =
        marked(first).or_else(|| (first != id && is_on_base()).then(|| marked(id))?)
    else {
        return;
    };
    if check.may_be_other_overload(node) || disposes_by_interface(check, node) {
        return;
    }
    let span = place_of_use(check, node);
    if let Some(deprecation) = &all.own {
        let used = if adds_element(check, node) { Used::Add(id) } else { Used::Member(id) };
        report(check, span, used, deprecation);
    }
    let (is_read, is_written) = accessors_used(check, node);
    if let Some(deprecation) = all.getter.as_ref().filter(|_| is_read) {
        report(check, span, Used::Accessor(id, "get"), deprecation);
    }
    if let Some(deprecation) = all.setter.as_ref().filter(|_| is_written) {
        report(check, span, Used::Accessor(id, "set"), deprecation);
    }
}

/// A `using` or a `foreach` calls `IDisposable.Dispose`, and not the method that implements it.
fn disposes_by_interface(check: &BodyCheck<'_>, node: BoundId) -> bool {
    let Bound::Call { call, .. } = check.body.shape(node) else { return false };
    call.role == Role::Implicit
        && check.model.member(call.target.id).name == "Dispose"
        && !check.model.is_ref_struct(call.target.container)
}

fn adds_element(check: &BodyCheck<'_>, node: BoundId) -> bool {
    let Bound::Call { call, .. } = check.body.shape(node) else { return false };
    call.role == Role::Add
        || call.role == Role::Implicit && check.model.member(call.target.id).name == "Add"
}

/// Whether a use of a property calls its getter, and whether it calls its setter.
fn accessors_used(check: &BodyCheck<'_>, node: BoundId) -> (bool, bool) {
    let body = check.body;
    if check.ancestors(node).any(|outer| matches!(body.shape(outer), Bound::NameOf { .. })) {
        return (false, false);
    }
    let mut inner = node;
    for outer in check.ancestors(node) {
        return match body.shape(outer) {
            Bound::Tuple { .. } => {
                inner = outer;
                continue;
            }
            Bound::Assign { target, .. } => (target != inner, target == inner),
            Bound::CompoundAssign { target, .. } => (true, target == inner),
            Bound::Unary { op, .. } => {
                use UnaryOp::{PostDecrement, PostIncrement, PreDecrement, PreIncrement};
                (true, matches!(op, PreIncrement | PreDecrement | PostIncrement | PostDecrement))
            }
            _ => break,
        };
    }
    (true, false)
}

/// Where the compiler reports a use, which for one that is not spelled is the construct that
/// makes it.
fn place_of_use(check: &BodyCheck<'_>, node: BoundId) -> Span {
    let body = check.body;
    let role = match body.shape(node) {
        Bound::Call { call, .. } if is_unwritten_base_call(check, node, call) => {
            let declaration = check.tree.node(check.site.place.node).span();
            return Span::new(declaration.start, call.site.end);
        }
        Bound::Call { call, .. } if call.role == Role::Query => return call.site,
        Bound::Call { call, .. } => call.role,
        Bound::Member { role, .. } => role,
        _ => Role::Name,
    };
    if matches!(role, Role::Foreach | Role::Implicit) {
        let mut outer = check.ancestors(node);
        let is_enumeration = |id| matches!(body.shape(id), Bound::Enumeration { .. });
        if outer.next().is_some_and(is_enumeration)
            && let Some(statement) = outer.next()
            && let Bound::ForEach { source, .. } = body.shape(statement)
        {
            return Span::new(body[statement].span.start, body[source].span.end);
        }
    }
    body[node].span
}

fn is_unwritten_base_call(check: &BodyCheck<'_>, node: BoundId, call: &Call) -> bool {
    call.role == Role::Implicit
        && check.model.member(call.target.id).kind == MemberKind::Constructor
        && matches!(check.site.kind, BodyKind::Header | BodyKind::Code { .. })
        && check.ancestors(node).next() == Some(check.body.root)
}

fn report(check: &mut BodyCheck<'_>, span: Span, used: Used, deprecation: &Deprecation) {
    // The call of a base's constructor may start at the attributes of its declaration, so it is the
    // end that tells where the use lies.
    if is_excused(check, span.end.saturating_sub(1).max(span.start), deprecation.kind) {
        return;
    }
    let Deprecation { kind, is_error, id, .. } = *deprecation;
    let is_add = matches!(used, Used::Add(_));
    match deprecation.message.clone() {
        _ if kind == DeprecationKind::Experimental => {
            check.report(span, ExperimentalUse { used, id });
        }
        None if is_add => check.report(span, ObsoleteAdd { used, id }),
        None => check.report(span, ObsoleteUse { used, id }),
        Some(advice) => match (is_add, is_error) {
            (true, true) => check.report(span, ForbiddenAdd { used, advice, id }),
            (true, false) => check.report(span, ObsoleteAddWithAdvice { used, advice, id }),
            (false, true) => check.report(span, ForbiddenUse { used, advice, id }),
            (false, false) => check.report(span, ObsoleteUseWithAdvice { used, advice, id }),
        },
    }
}
