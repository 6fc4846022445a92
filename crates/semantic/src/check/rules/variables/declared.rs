//! How a local or a parameter was declared, which the bound form does not keep.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Kind, Modifiers, Node, Shape};

use crate::check::bodies::BodyCheck;
use crate::declared::{ref_kind, unwrap_ref};
use crate::{BodyKind, MemberId, RefKind, Symbol, TypeKind};

/// The construct that owns a local, and lets nothing else write it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keeper {
    ForEach,
    Using,
    Fixed,
    Query,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Declared {
    pub keeper: Option<Keeper>,
    pub ref_kind: RefKind,
    pub is_scoped: bool,
}

/// The variables of one body. Its syntax is read when a local is first asked for.
#[derive(Default)]
pub(super) struct Variables {
    /// The locals that are not plain ones, by the offsets of their names.
    unusual: OnceCell<FxHashMap<u32, Declared>>,
}

impl Variables {
    pub fn get(&self, check: &BodyCheck<'_>, symbol: Symbol) -> Declared {
        let model = check.model;
        let passed = match symbol {
            Symbol::Local { at, .. } | Symbol::LambdaParameter { at, .. } => {
                let unusual = self.unusual.get_or_init(|| unusual_locals(check));
                return unusual.get(&at).copied().unwrap_or_default();
            }
            Symbol::Parameter { name, owner: Some(owner) } => {
                model.signature(owner).parameters.iter().find(|it| it.name == name)
            }
            _ => check
                .names
                .cx
                .within
                .filter(|&block| model.type_def(block).kind == TypeKind::Extension)
                .map(|block| model.receiver(block)),
        };
        Declared { ref_kind: passed.map_or(RefKind::None, |it| it.ref_kind), ..Default::default() }
    }
}

/// The primary constructor, if the symbol is one of its parameters.
pub(super) fn primary_owner(check: &BodyCheck<'_>, symbol: Symbol) -> Option<MemberId> {
    let Symbol::Parameter { owner: Some(owner), .. } = symbol else { return None };
    let member = check.model.member(owner);
    (member.is_synthesized() && check.model.primary_constructor(member.owner) == Some(owner))
        .then_some(owner)
}

/// All the syntax in which a body can declare a variable.
pub(super) fn written_code<'a>(check: &BodyCheck<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let wanted = match check.site.kind {
        BodyKind::Code { accessor: None } => Some(Kind::ConstructorInitializer),
        BodyKind::Header => Some(Kind::PrimaryBase),
        BodyKind::TopLevel => Some(Kind::GlobalStatement),
        _ => None,
    };
    let declaration = wanted.map(|_| check.tree.node(check.site.place.node));
    let parts = declaration.into_iter().flat_map(Node::children);
    parts
        .filter(move |part| Some(part.kind()) == wanted)
        .chain(check.code)
        .flat_map(Node::descendants)
}

fn unusual_locals(check: &BodyCheck<'_>) -> FxHashMap<u32, Declared> {
    let mut locals = FxHashMap::default();
    let mut add = |at: u32, declared: Declared| {
        if declared != Declared::default() {
            locals.entry(at).or_insert(declared);
        }
    };
    let kept = |keeper| Declared { keeper: Some(keeper), ..Default::default() };
    for node in written_code(check) {
        match node.shape() {
            Shape::LocalDeclaration { modifiers, .. } => {
                let keeper = modifiers.contains(Modifiers::USING).then_some(Keeper::Using);
                declarators(node, keeper, &mut add);
            }
            Shape::Using { resource, .. } => declarators(resource, Some(Keeper::Using), &mut add),
            Shape::Fixed { declaration, .. } => {
                declarators(declaration, Some(Keeper::Fixed), &mut add);
            }
            Shape::ForEach { variable, .. } => {
                let ref_kind = match variable.shape() {
                    Shape::Declaration { ty, .. } => unwrap_ref(ty).0,
                    _ => RefKind::None,
                };
                for name in variable.descendants().filter(|it| it.kind() == Kind::SingleDesignation)
                {
                    add(name.span().start, Declared { ref_kind, ..kept(Keeper::ForEach) });
                }
            }
            Shape::Parameter { modifiers, ref_kind: written, name, .. } => {
                let is_scoped = modifiers.contains(Modifiers::SCOPED);
                let declared = Declared { keeper: None, ref_kind: ref_kind(written), is_scoped };
                add(name.span().start, declared);
            }
            Shape::JoinClause { into: Some(name), .. }
            | Shape::JoinClause { name, .. }
            | Shape::FromClause { name, .. }
            | Shape::LetClause { name, .. }
            | Shape::IntoClause { name } => add(name.span().start, kept(Keeper::Query)),
            _ => {}
        }
    }
    locals
}

fn declarators(node: Node<'_>, keeper: Option<Keeper>, add: &mut impl FnMut(u32, Declared)) {
    let Shape::LocalDeclaration { modifiers, ty, declarators } = node.shape() else { return };
    let is_scoped = modifiers.contains(Modifiers::SCOPED);
    for declarator in declarators {
        add(declarator.span().start, Declared { keeper, ref_kind: unwrap_ref(ty).0, is_scoped });
    }
}
