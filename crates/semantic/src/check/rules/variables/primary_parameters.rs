//! The parameters of a primary constructor. One that a member uses is *captured*: the compiler
//! keeps it in a field.

use super::Rule;
use super::declared::{Variables, primary_owner};
use super::writability::{is_in_function, own_member};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{
    Body, BodyKind, Bound, BoundId, MemberKind, Name, Premise, RefKind, Role, Symbol, Ty,
    TypeFlags, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(primary_parameters)];

problems! {
    /// `class Cart(int size) { static int Size() => size; }`
    OutOfReach { name: Name, owner: Ty } => {
        code: Error(9105),
        premise: Premise::NothingInherited { by: *owner },
        message: "{name} is a parameter of {owner}, which only its instance members and initializers see",
    }

    /// `class Cart(int size) : Box(size) { int Size() => size; }`
    KeptByBaseToo { name: Name, owner: Ty } => {
        code: Warning(9107),
        premise: Premise::NothingInherited { by: *owner },
        message: "{name} is kept by {owner}, and perhaps by its base too",
    }

    /// `class Cart(ref int size) { int Size() => size; }`
    CapturedReference { name: Name, owner: Ty } => {
        code: Error(9109),
        premise: Premise::NothingInherited { by: *owner },
        message: "{name} is passed by reference, so no member of {owner} can use it",
    }

    /// `class Cart(Span<int> sizes) { int Count() => sizes.Length; }`
    CapturedRefStruct { name: Name, owner: Ty } => {
        code: Error(9110),
        premise: Premise::NothingInherited { by: *owner },
        message: "{name} is a ref struct, so no member of {owner} can use it",
    }

    /// `struct Size(int width) { Func<int> Get = () => width; int Width() => width; }`
    CapturedTwice { name: Name, owner: Ty } => {
        code: Error(9112),
        premise: Premise::NothingInherited { by: *owner },
        message: "a member of {owner} uses {name}, so no lambda can capture it",
    }

    /// `class Cart(int size) { int limit = size; int Size() => size; }`
    KeptTwice { name: Name, owner: Ty } => {
        code: Warning(9124),
        premise: Premise::NothingInherited { by: *owner },
        message: "{name} is kept twice, since a member of {owner} uses the parameter and not this copy",
    }
}

fn primary_parameters(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    let mut around = check.names.cx.within.into_iter().flat_map(|inner| model.nesting(inner));
    // An unknown base may have a member of the name, which comes before the parameter.
    if !around.any(|ty| model.primary_constructor(ty).is_some()) || !check.sees_all_values() {
        return;
    }
    for &id in check.nodes {
        if let Bound::Variable { symbol: symbol @ Symbol::Parameter { name, .. }, .. } =
            body.shape(id)
            && let Some(constructor) = primary_owner(check, symbol)
        {
            used(check, id, symbol, name, model.member(constructor).owner);
        }
    }
}

fn used(check: &mut BodyCheck<'_>, id: BoundId, symbol: Symbol, name: Name, def: TypeId) {
    let (model, body) = (check.model, check.body);
    let (span, owner) = (body[id].span, model.instance_type(def));
    let is_unable = |id| {
        let member = model.member(id);
        member.is_static() || member.kind == MemberKind::Constructor
    };
    if check.site.kind != BodyKind::Header
        && (check.names.cx.within != Some(def) || own_member(check).is_some_and(is_unable))
    {
        return check.report(span, OutOfReach { name, owner });
    }
    if let BodyKind::Code { .. } = check.site.kind {
        if Variables::default().get(check, symbol).ref_kind != RefKind::None {
            check.report(span, CapturedReference { name, owner });
        } else if body[id].ty.is_some_and(|ty| model.is_ref_struct(ty)) {
            check.report(span, CapturedRefStruct { name, owner });
        }
        return;
    }
    if model.type_def(def).flags.contains(TypeFlags::RECORD) {
        return;
    }
    let is_captured = || is_captured(check, symbol, name, def);
    let shape_above = |levels| check.ancestors(id).nth(levels).map(|outer| body.shape(outer));
    match (shape_above(0), shape_above(1)) {
        (Some(Bound::Root { .. }), _) if is_captured() => {
            check.report(span, KeptTwice { name, owner });
        }
        (Some(Bound::Call { call, .. }), Some(Bound::Root { .. }))
            if check.site.kind == BodyKind::Header
                && call.role == Role::New
                && !call.is_expanded
                && is_captured() =>
        {
            check.report(span, KeptByBaseToo { name, owner });
        }
        _ if model.type_def(def).kind == TypeKind::Struct
            && is_in_function(check, id)
            && is_captured() =>
        {
            check.report(span, CapturedTwice { name, owner });
        }
        _ => {}
    }
}

/// Whether a member in this file uses the parameter. Only bodies that spell its name are bound.
fn is_captured(check: &BodyCheck<'_>, symbol: Symbol, name: Name, def: TypeId) -> bool {
    let (model, tree, file) = (check.model, check.tree, check.site.place.file);
    let is_code = |member: sharpsight_syntax::Node<'_>| {
        let mut bodies = member.children().chain([member]).filter_map(|it| Header::of(it).body);
        bodies.any(|body| spells(body.text(), &name))
    };
    let parts = model.parts(def).iter().filter(|part| part.file == file);
    let mut members = parts.flat_map(|part| each(Header::of(tree.node(part.node)).members));
    if !model.members_named(def, name).is_empty() || !members.any(is_code) {
        return false;
    }
    model.bodies(file, tree).iter().any(|site| {
        let Some(Symbol::Member(member)) = site.owner else { return false };
        let member = model.member(member);
        matches!(site.kind, BodyKind::Code { .. })
            && member.owner == def
            && !member.is_static()
            && member.kind != MemberKind::Constructor
            && spells(&tree.text()[site.span.range()], &name)
            && evaluates(&model.bind(tree, site, None), symbol)
    })
}

/// Whether a text has a word that is no part of a longer one.
fn spells(text: &str, word: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    })
}

/// Whether a body uses a variable outside `nameof`.
fn evaluates(body: &Body, wanted: Symbol) -> bool {
    let mut stack = vec![body.root];
    while let Some(id) = stack.pop() {
        match body.shape(id) {
            Bound::Variable { symbol, .. } if symbol == wanted => return true,
            Bound::NameOf { .. } => {}
            _ => stack.extend(body.children(id)),
        }
    }
    false
}
