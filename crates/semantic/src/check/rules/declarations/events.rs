//! Events (the standard's "Events").

use sharpsight_syntax::{AccessorKind, Kind, Modifiers as M, Shape};

use super::Rule;
use super::accessors::RepeatedAccessor;
use super::bodies::check_function;
use super::written::{WrittenMember, leading_words, token_after, token_at};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::{MemberId, MemberKind, Premise, Ty, TypeFlags, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_event)];

problems! {
    /// `event int Changed;`
    NotDelegate { member: MemberId, ty: Ty } => {
        code: Error(66),
        premise: Premise::Types,
        message: "the type of the event {member} must be a delegate, and {ty} is none",
    }

    /// `event Action Changed { add { } }`
    MissingEventAccessor { member: MemberId } => {
        code: Error(65),
        premise: Premise::Types,
        message: "{member} needs both `add` and `remove`",
    }

    /// `interface IWatched { event Action Changed = null; }`
    InitializedInInterface { member: MemberId } => {
        code: Error(68),
        premise: Premise::Types,
        message: "{member} is an instance event of an interface, so it cannot have an initializer",
    }

    /// `event Action Changed { add; remove; }`
    EventAccessorWithoutBody { member: MemberId } => {
        code: Error(73),
        premise: Premise::Types,
        message: "this accessor of {member} needs a body",
    }

    /// `public abstract event Action Changed = null;`
    InitializedAbstractEvent { member: MemberId } => {
        code: Error(74),
        premise: Premise::Types,
        message: "{member} is abstract, so it cannot have an initializer",
    }

    /// `event Action Changed { get { } }`
    PropertyAccessorInEvent { member: MemberId } => {
        code: Error(1055),
        premise: Premise::Types,
        message: "{member} is an event, so it takes only `add` and `remove`",
    }

    /// `event Action Changed { private add { } remove { } }`
    ModifiedEventAccessor { member: MemberId } => {
        code: Error(1609),
        premise: Premise::Types,
        message: "the accessors of the event {member} take no modifiers",
    }

    /// `readonly struct Price { event Action Changed; }`
    EventInReadOnlyStruct { member: MemberId } => {
        code: Error(8342),
        premise: Premise::Types,
        message: "{member} is in a readonly struct, so it needs `add` and `remove`",
    }

    /// `public abstract event Action Changed { add { } remove { } }`
    AbstractEventWithAccessors { member: MemberId } => {
        code: Error(8712),
        premise: Premise::Types,
        message: "{member} is abstract, so it ends in `;` and has no accessors",
    }

    /// `extern event Action Changed = null;`
    InitializedExternEvent { member: MemberId } => {
        code: Error(8760),
        premise: Premise::Types,
        message: "{member} is extern, so it cannot have an initializer",
    }

    /// `partial event Action Changed = null;`
    InitializedPartialEvent { member: MemberId } => {
        code: Error(9279),
        premise: Premise::Types,
        message: "{member} is partial, so it cannot have an initializer",
    }

    /// `event Action IWatched.Changed;`
    ExplicitWithoutAccessors { member: MemberId } => {
        code: Error(71),
        premise: Premise::Types,
        message: "{member} implements an event explicitly, so it needs `add` and `remove`",
    }
}

fn of_event(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    if model.member(member).kind != MemberKind::Event {
        return;
    }
    let ty = model.signature(member).ty;
    if !model.is_delegate(ty) && !model.is_unknown(ty) {
        check.report(check.name_span, NotDelegate { member, ty });
    }
    let event = WrittenMember::of(check, member);
    if event.node.kind() == Kind::Field {
        without_accessors(check, &event);
    } else {
        with_accessors(check, &event);
    }
}

fn without_accessors(check: &mut DeclarationCheck<'_>, event: &WrittenMember<'_>) {
    let (span, member) = (check.name_span, event.id);
    let in_interface = event.is_in(TypeKind::Interface) && !event.is_static();
    if event.initializer(check.model).is_some() {
        if in_interface {
            check.report(span, InitializedInInterface { member });
        } else if event.has(M::ABSTRACT) {
            check.report(span, InitializedAbstractEvent { member });
        } else if event.has(M::EXTERN) {
            check.report(span, InitializedExternEvent { member });
        } else if event.has(M::PARTIAL) {
            check.report(span, InitializedPartialEvent { member });
        }
    }
    if event.has(M::ABSTRACT | M::EXTERN | M::PARTIAL | M::STATIC) {
        return;
    }
    if in_interface {
        check.report(span, MissingEventAccessor { member });
    } else if event.owner_is(TypeFlags::READONLY) {
        check.report(span, EventInReadOnlyStruct { member });
    }
}

fn with_accessors(check: &mut DeclarationCheck<'_>, event: &WrittenMember<'_>) {
    let (member, tree) = (event.id, event.node.tree());
    let (next, span) = token_at(tree, tree.skip_trivia(check.name_span.end));
    match (event.has(M::ABSTRACT), next == "{") {
        (true, true) => return check.report(span, AbstractEventWithAccessors { member }),
        (true, false) => return,
        (false, false) => {
            return check.report(check.name_span, ExplicitWithoutAccessors { member });
        }
        (false, true) => {}
    }
    let mut seen = Vec::new();
    for accessor in event.accessors() {
        let Shape::Accessor { kind, keyword_at, body, .. } = accessor.shape() else { continue };
        let span = token_at(tree, keyword_at).1;
        match kind {
            AccessorKind::Unknown => {}
            AccessorKind::Add | AccessorKind::Remove if seen.contains(&kind) => {
                check.report(span, RepeatedAccessor { member });
            }
            AccessorKind::Add | AccessorKind::Remove => {
                seen.push(kind);
                check_function(check, event, accessor, span);
                if body.is_none() {
                    check.report(token_after(tree, span.end), EventAccessorWithoutBody { member });
                }
                if let Some((_, modifier)) = leading_words(accessor).next() {
                    check.report(modifier, ModifiedEventAccessor { member });
                }
            }
            _ => check.report(span, PropertyAccessorInEvent { member }),
        }
    }
    if seen.len() < 2 {
        check.report(check.name_span, MissingEventAccessor { member });
    }
}
