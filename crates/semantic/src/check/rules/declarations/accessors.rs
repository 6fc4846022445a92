//! The accessors of properties and indexers (the standard's "Accessors").

use sharpsight_syntax::{AccessorKind, Modifiers as M, Node, Shape, Span};

use super::Rule;
use super::bodies::{MissingBody, check_function};
use super::combinations::{
    ProtectedInStatic, StaticReadOnly, report_needless_dispatch, report_protected,
};
use super::written::{WrittenMember, is_protected, token_after, token_at};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, has_body};
use crate::{Access, MemberId, MemberKind, Premise, RefKind, TypeFlags, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_property)];

problems! {
    /// `int Count { }`
    NoAccessors { member: MemberId } => {
        code: Error(548),
        premise: Premise::Types,
        message: "{member} needs a `get`, a `set` or an `init`",
    }

    /// `int Count { get; set; init; }`
    RepeatedAccessor { member: MemberId } => {
        code: Error(1007),
        premise: Premise::Types,
        message: "{member} already has such an accessor",
    }

    /// `int Count { get; add { } }`
    EventAccessorInProperty { member: MemberId } => {
        code: Error(1014),
        premise: Premise::Types,
        message: "{member} is no event, so it takes only `get`, `set` and `init`",
    }

    /// `int Count { get; private set; }`, which is private itself.
    AccessorNotNarrower { member: MemberId } => {
        code: Error(273),
        premise: Premise::Types,
        message: "an accessor's accessibility must be narrower than that of {member}",
    }

    /// `public int Count { internal get; private set; }`
    BothAccessorsRestricted { member: MemberId } => {
        code: Error(274),
        premise: Premise::Types,
        message: "only one accessor of {member} may have an accessibility",
    }

    /// `public int Count { private get; }`
    LoneAccessorRestricted { member: MemberId } => {
        code: Error(276),
        premise: Premise::Types,
        message: "{member} has one accessor, so the accessibility goes on the property",
    }

    /// `public abstract int Count { get; private set; }`
    PrivateAbstractAccessor { member: MemberId } => {
        code: Error(442),
        premise: Premise::Types,
        message: "{member} is abstract, so its accessors cannot be private",
    }

    /// `ref int Count { set { } }`
    RefWithoutGetter { member: MemberId } => {
        code: Error(8146),
        premise: Premise::Types,
        message: "{member} returns by reference, so it needs a `get`",
    }

    /// `ref int Count { get => ref count; set { } }`
    RefWithSetter { member: MemberId } => {
        code: Error(8147),
        premise: Premise::Types,
        message: "{member} returns by reference, so it cannot have a setter",
    }

    /// `int Count { get; readonly set; }`
    ReadOnlyAutomaticSetter { member: MemberId } => {
        code: Error(8658),
        premise: Premise::Types,
        message: "the automatic `set` of {member} writes a field, so it cannot be `readonly`",
    }

    /// `readonly int Count { readonly get => 0; set { } }`
    ReadOnlyTwice { member: MemberId } => {
        code: Error(8660),
        premise: Premise::Types,
        message: "{member} is `readonly` itself; remove that from its accessor",
    }

    /// `int Count { readonly get => 0; readonly set { } }`
    BothAccessorsReadOnly { member: MemberId } => {
        code: Error(8661),
        premise: Premise::Types,
        message: "both accessors of {member} are `readonly`; put that on the property",
    }

    /// `int Count { readonly get => 0; }`
    LoneAccessorReadOnly { member: MemberId } => {
        code: Error(8664),
        premise: Premise::Types,
        message: "{member} has one accessor, so `readonly` goes on the property",
    }

    /// `int Count { get; readonly init; }`
    ReadOnlyInit { member: MemberId } => {
        code: Error(8903),
        premise: Premise::Types,
        message: "the `init` of {member} cannot be `readonly`",
    }

    /// `static int Count { get; init; }`
    StaticInit { member: MemberId } => {
        code: Error(8856),
        premise: Premise::Types,
        message: "{member} is static, so it cannot have an `init`; write `set`",
    }
}

/// A `get`, `set` or `init`. The `=> value` of a property is its `get`.
#[derive(Clone, Copy)]
pub(super) struct Accessor<'a> {
    pub kind: AccessorKind,
    /// Its own syntax, or the property's for `=> value`.
    pub node: Node<'a>,
    pub modifiers: M,
    pub access: Option<Access>,
    pub body: Option<Node<'a>>,
    pub span: Span,
}

/// The accessors of a property that count, which are the first of each sort.
pub(super) struct Accessors<'a> {
    pub getter: Option<Accessor<'a>>,
    pub setter: Option<Accessor<'a>>,
    /// Whether the compiler supplies the code of those that have none.
    is_automatic: bool,
}

impl<'a> Accessors<'a> {
    /// Only a property and an indexer have any.
    pub fn of(property: &WrittenMember<'a>) -> Option<Self> {
        if !matches!(property.member.kind, MemberKind::Property | MemberKind::Indexer) {
            return None;
        }
        let (node, tree) = (property.node, property.node.tree());
        let mut getter = property.header.body.map(|arrow| Accessor {
            kind: AccessorKind::Get,
            node,
            modifiers: M::empty(),
            access: None,
            body: Some(arrow),
            span: token_after(tree, arrow.span().start + "=>".len() as u32),
        });
        let mut setter = None;
        for node in property.accessors() {
            let Shape::Accessor { kind, modifiers, keyword_at, body, .. } = node.shape() else {
                continue;
            };
            let is_explicit = property.member.is_explicit_implementation;
            let access = Header::of(node).access().filter(|_| !is_explicit);
            let span = token_at(tree, keyword_at).1;
            let accessor = Some(Accessor { kind, node, modifiers, access, body, span });
            match kind {
                AccessorKind::Get => getter = getter.or(accessor),
                AccessorKind::Set | AccessorKind::Init => setter = setter.or(accessor),
                _ => {}
            }
        }
        let needs_code = property.is_in(TypeKind::Interface) && !property.is_static();
        let is_automatic = property.member.kind == MemberKind::Property
            && !property.has(M::ABSTRACT | M::EXTERN)
            && (has_body(node) || !needs_code && !property.has(M::PARTIAL));
        Some(Self { getter, setter, is_automatic })
    }

    pub fn iter(&self) -> impl Iterator<Item = Accessor<'a>> + use<'a> {
        self.getter.into_iter().chain(self.setter)
    }

    pub fn is_automatic(&self, accessor: Accessor<'_>) -> bool {
        self.is_automatic && accessor.body.is_none()
    }

    pub fn has_automatic(&self) -> bool {
        self.iter().any(|accessor| self.is_automatic(accessor))
    }
}

fn of_property(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let property = WrittenMember::of(check, member);
    let Some(accessors) = Accessors::of(&property) else { return };
    for node in property.accessors() {
        let Shape::Accessor { kind, keyword_at, .. } = node.shape() else { continue };
        let span = token_at(node.tree(), keyword_at).1;
        if matches!(kind, AccessorKind::Add | AccessorKind::Remove) {
            check.report(span, EventAccessorInProperty { member });
        } else if kind != AccessorKind::Unknown && accessors.iter().all(|it| it.node != node) {
            check.report(span, RepeatedAccessor { member });
        }
    }
    for accessor in accessors.iter() {
        check_function(check, &property, accessor.node, accessor.span);
        check_accessor(check, &property, accessor, accessors.is_automatic(accessor));
        if accessor.access.is_some_and(|own| !is_narrower(own, property.member.access)) {
            check.report(accessor.span, AccessorNotNarrower { member });
        }
        let access = accessor.access.unwrap_or(property.member.access);
        if property.owner_is(TypeFlags::STATIC) && is_protected(access) {
            check.report(accessor.span, ProtectedInStatic { member });
        }
    }
    check_together(check, &property, &accessors);
}

/// Neither of `protected` and `internal` is narrower than the other.
fn is_narrower(own: Access, other: Access) -> bool {
    own < other && (own, other) != (Access::Internal, Access::Protected)
}

fn check_accessor(
    check: &mut DeclarationCheck<'_>,
    property: &WrittenMember<'_>,
    accessor: Accessor<'_>,
    is_automatic: bool,
) {
    let (span, member) = (accessor.span, property.id);
    if report_needless_dispatch(check, property, span) {
        return;
    }
    let is_excused = is_automatic || property.has(M::ABSTRACT | M::EXTERN);
    if accessor.body.is_none() && !is_excused && !property.is_partial_definition() {
        return check.report(span, MissingBody { member });
    }
    let adds_protected = accessor.access.is_some_and(is_protected) && !property.has(M::OVERRIDE);
    if adds_protected && report_protected(check, property.owner, span) {
        return;
    }
    let is_init = accessor.kind == AccessorKind::Init;
    let is_readonly = accessor.modifiers.contains(M::READONLY) && property.is_in(TypeKind::Struct);
    if is_readonly && property.has(M::READONLY) {
        check.report(span, ReadOnlyTwice { member });
    } else if is_readonly && property.is_static() {
        check.report(span, StaticReadOnly { member });
    } else if is_readonly && is_init {
        check.report(span, ReadOnlyInit { member });
    } else if is_readonly && is_automatic && accessor.kind == AccessorKind::Set {
        check.report(span, ReadOnlyAutomaticSetter { member });
    } else if is_init && property.is_static() {
        check.report(span, StaticInit { member });
    }
}

fn check_together(
    check: &mut DeclarationCheck<'_>,
    property: &WrittenMember<'_>,
    accessors: &Accessors<'_>,
) {
    let (span, member) = (check.name_span, property.id);
    let is_readonly = |accessor: Accessor<'_>| {
        accessor.modifiers.contains(M::READONLY) && property.is_in(TypeKind::Struct)
    };
    let returns_ref = check.model.signature(member).ref_kind != RefKind::None;
    match (accessors.getter, accessors.setter) {
        (None, None) => check.report(span, NoAccessors { member }),
        (Some(_), Some(setter)) if returns_ref => {
            check.report(setter.span, RefWithSetter { member });
        }
        (None, Some(_)) if returns_ref => check.report(span, RefWithoutGetter { member }),
        (Some(getter), Some(setter)) => {
            if getter.access.is_some() && setter.access.is_some() {
                check.report(span, BothAccessorsRestricted { member });
            } else if is_readonly(getter) && is_readonly(setter) {
                check.report(span, BothAccessorsReadOnly { member });
            } else if property.has(M::ABSTRACT)
                && let Some(private) =
                    accessors.iter().find(|it| it.access == Some(Access::Private))
            {
                check.report(private.span, PrivateAbstractAccessor { member });
            }
        }
        // An override may restrict the one accessor that it replaces.
        _ if property.has(M::OVERRIDE) => {}
        (Some(lone), None) | (None, Some(lone)) => {
            if lone.access.is_some() {
                check.report(span, LoneAccessorRestricted { member });
            }
            if is_readonly(lone) {
                check.report(span, LoneAccessorReadOnly { member });
            }
        }
    }
}
