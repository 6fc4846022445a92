//! The framework's attributes that ask something of the method or the property that they are on.

use sharpsight_syntax::{Kind, Modifiers, Node, PredefinedType, RefKind, Shape};

use super::applied::Applied;
use super::usage::InvalidAttributeValue;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{Access, Constant, Premise, Symbol, Ty, TypeKind};

problems! {
    /// `[Conditional("DEBUG")] override void Run()`
    ConditionalOverride {} => {
        code: Error(243),
        premise: Premise::Types,
        message: "an override is conditional only if its base is; remove the attribute",
    }

    /// `[IndexerName("Row")] int Count => 0;`
    MisplacedIndexerName {} => {
        code: Error(415),
        premise: Premise::Types,
        message: "IndexerName is for an indexer that is no explicit implementation",
    }

    /// `[Conditional("DEBUG")] void IDisposable.Dispose()`
    ConditionalSpecialMethod {} => {
        code: Error(577),
        premise: Premise::Types,
        message: "only a plain method can be conditional",
    }

    /// `[Conditional("DEBUG")] int Count()`
    ConditionalResult {} => {
        code: Error(578),
        premise: Premise::Types,
        message: "a conditional method must return void",
    }

    /// `interface ILog { [Conditional("DEBUG")] void Write(); }`
    ConditionalInInterface {} => {
        code: Error(582),
        premise: Premise::Types,
        message: "a member of an interface cannot be conditional",
    }

    /// `[DllImport("c")] static void Exit() { }`
    ImportNotExtern {} => {
        code: Error(601),
        premise: Premise::Types,
        message: "a method with DllImport must be `static extern`",
    }

    /// `[Conditional("NOT DEBUG")]`
    NoIdentifier { class: Ty } => {
        code: Error(633),
        premise: Premise::Types,
        message: "{class} takes an identifier",
    }

    /// `[Conditional("DEBUG")] void Measure(out int size)`
    ConditionalOutParameter {} => {
        code: Error(685),
        premise: Premise::Types,
        message: "a conditional method cannot have an `out` parameter",
    }

    /// `[Extension] static void Clear(Cart cart)`
    WrittenExtensionAttribute {} => {
        code: Error(1112),
        premise: Premise::Types,
        message: "only the compiler applies this attribute; write `this` on the first parameter",
    }

    /// `[Conditional("DEBUG")] class Cart { }`
    ConditionalPlainClass { class: Ty } => {
        code: Error(1689),
        premise: Premise::Types,
        message: "only an attribute class can be conditional, and {class} is none",
    }

    /// `[DllImport("c")] static extern void Exit<T>();`
    GenericImport {} => {
        code: Error(7042),
        premise: Premise::Types,
        message: "a method with DllImport cannot be generic, or lie in a generic type",
    }

    /// `[Conditional("DEBUG")] void Log() { }` as a local function.
    ConditionalLocalNotStatic {} => {
        code: Error(8783),
        premise: Premise::Types,
        message: "a conditional local function must be `static`",
    }

    /// `[ModuleInitializer]` on an accessor or a local function.
    InitializerNoMethod {} => {
        code: Error(8813),
        premise: Premise::Types,
        message: "a module initializer must be a plain method",
    }

    /// `[ModuleInitializer] private static void Start()`
    InitializerInaccessible {} => {
        code: Error(8814),
        premise: Premise::Types,
        message: "a module initializer and the types around it must be internal or public",
    }

    /// `[ModuleInitializer] internal void Start()`
    InitializerSignature {} => {
        code: Error(8815),
        premise: Premise::Types,
        message: "a module initializer must be `static void`, without parameters",
    }

    /// `[ModuleInitializer] internal static void Start<T>()`
    GenericInitializer {} => {
        code: Error(8816),
        premise: Premise::Types,
        message: "a module initializer cannot be generic, or lie in a generic type",
    }
}

pub(super) fn check_known(check: &mut BodyCheck<'_>, applied: &Applied<'_>, name: &str) {
    let (header, span) = (Header::of(applied.holder), applied.name.span());
    match name {
        "Conditional" => conditional(check, applied, &header),
        "DllImport" => import(check, applied, &header),
        "ModuleInitializer" => module_initializer(check, applied, &header),
        "IndexerName" if header.params.is_none() || header.interface.is_some() => {
            check.report(span, MisplacedIndexerName {});
        }
        "Extension" => check.report(span, WrittenExtensionAttribute {}),
        _ => {}
    }
}

fn conditional(check: &mut BodyCheck<'_>, applied: &Applied<'_>, header: &Header<'_>) {
    let (model, span, kind) = (check.model, applied.name.span(), applied.holder.kind());
    let Some(within) = check.names.cx.within else { return };
    let is_out = |parameter: Node<'_>| {
        matches!(parameter.shape(), Shape::Parameter { ref_kind: RefKind::Out, .. })
    };
    let class = model.instance_type(within);
    match kind {
        Kind::TypeDecl if model.is_attribute_class(class) || !check.is_whole(class) => {}
        Kind::TypeDecl => return check.report(span, ConditionalPlainClass { class }),
        Kind::Accessor => return,
        Kind::Method if model.is_interface(class) => {
            return check.report(span, ConditionalInInterface {});
        }
        _ if header.modifiers.contains(Modifiers::OVERRIDE) => {
            return check.report(span, ConditionalOverride {});
        }
        _ if !matches!(kind, Kind::Method | Kind::LocalFunction) || header.interface.is_some() => {
            return check.report(span, ConditionalSpecialMethod {});
        }
        _ if !returns_void(header) => return check.report(span, ConditionalResult {}),
        _ if each(header.params).any(is_out) => {
            return check.report(span, ConditionalOutParameter {});
        }
        Kind::LocalFunction if !header.modifiers.contains(Modifiers::STATIC) => {
            return check.report(span, ConditionalLocalNotStatic {});
        }
        _ => {}
    }
    if let Some((span, Constant::String(symbol))) = applied.first_argument(check)
        && (symbol.is_empty()
            || symbol.contains(|c: char| c.is_ascii() && !c.is_alphanumeric() && c != '_'))
    {
        check.report(span, NoIdentifier { class: applied.class });
    }
}

fn import(check: &mut BodyCheck<'_>, applied: &Applied<'_>, header: &Header<'_>) {
    let span = applied.name.span();
    let is_in_block = check
        .names
        .cx
        .within
        .is_some_and(|id| check.model.type_def(id).kind == TypeKind::Extension);
    // The other half of a partial method may be the one that is `extern`.
    let is_open = is_in_block
        || applied.holder.kind() == Kind::Accessor
        || header.modifiers.contains(Modifiers::PARTIAL);
    if !is_open && !header.modifiers.contains(Modifiers::STATIC | Modifiers::EXTERN) {
        check.report(span, ImportNotExtern {});
    }
    if is_generic(check, header) {
        check.report(span, GenericImport {});
    }
    if let Some((span, Constant::String(library))) = applied.first_argument(check)
        && library.is_empty()
    {
        check.report(span, InvalidAttributeValue { class: applied.class });
    }
}

fn module_initializer(check: &mut BodyCheck<'_>, applied: &Applied<'_>, header: &Header<'_>) {
    let (model, span) = (check.model, applied.name.span());
    let (Kind::Method, Some(Symbol::Member(id))) = (applied.holder.kind(), check.site.owner) else {
        return check.report(span, InitializerNoMethod {});
    };
    let member = model.member(id);
    let around = model.nesting(member.owner).map(|owner| model.type_def(owner).access);
    let is_reachable =
        |access| matches!(access, Access::Internal | Access::ProtectedInternal | Access::Public);
    if !around.chain([member.access]).all(is_reachable) {
        check.report(span, InitializerInaccessible {});
    }
    if !member.is_static() || each(header.params).next().is_some() || !returns_void(header) {
        check.report(span, InitializerSignature {});
    }
    if is_generic(check, header) {
        check.report(span, GenericInitializer {});
    }
}

fn returns_void(header: &Header<'_>) -> bool {
    matches!(header.ty.map(Node::shape), Some(Shape::Predefined { ty: PredefinedType::Void }))
}

fn is_generic(check: &BodyCheck<'_>, header: &Header<'_>) -> bool {
    each(header.type_params).next().is_some()
        || check.names.cx.within.is_some_and(|id| !check.model.type_def(id).type_params.is_empty())
}
