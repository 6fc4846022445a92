//! The names, order and modifiers of parameters, which their syntax alone shows.

use sharpsight_syntax::{Kind, LambdaKind, Modifiers as M, Node, RefKind, Shape, TypeDeclKind};
use smallvec::SmallVec;

use super::written::{Report, leading_words, modifier_span, token_after};
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{Name, Premise};

problems! {
    /// `void Add(int count, int count)`
    RepeatedParameter { name: Name } => {
        code: Error(100),
        premise: Premise::Types,
        message: "another parameter is named {name}",
    }

    /// `void Add(int count = 1, int price)`
    RequiredAfterOptional { name: Name } => {
        code: Error(1737),
        premise: Premise::Types,
        message: "{name} has no default value, so it must come before the optional parameters",
    }

    /// `void Add(params int[] all, int price)`
    ParamsNotLast { name: Name } => {
        code: Error(231),
        premise: Premise::Types,
        message: "the `params` parameter {name} must be the last",
    }

    /// `void Add(__arglist, int price)`
    ArgumentListNotLast {} => {
        code: Error(257),
        premise: Premise::Types,
        message: "`__arglist` must be the last parameter",
    }

    /// `delegate void Handler(__arglist);`
    ArgumentListNotAllowed {} => {
        code: Error(1669),
        premise: Premise::Types,
        message: "only a method or a constructor can take `__arglist`",
    }

    /// `void Add<T>(__arglist)`
    GenericArgumentList { name: Name } => {
        code: Error(224),
        premise: Premise::Types,
        message: "{name} takes `__arglist`, so it cannot be generic",
    }

    /// `Cart operator +(Cart cart, params int[] all)`
    ParamsNotAllowed { name: Name } => {
        code: Error(1670),
        premise: Premise::Types,
        message: "{name} cannot be `params` here",
    }

    /// `void Add(params int[] all = null)`
    ParamsWithDefault { name: Name } => {
        code: Error(1751),
        premise: Premise::Types,
        message: "the `params` parameter {name} cannot have a default value",
    }

    /// `void Add(params ref int[] all)`
    ParamsByReference { name: Name } => {
        code: Error(1611),
        premise: Premise::Types,
        message: "the `params` parameter {name} cannot be passed by reference",
    }

    /// `void Add(ref int count = 1)`
    ByReferenceWithDefault { name: Name } => {
        code: Error(1741),
        premise: Premise::Types,
        message: "{name} is `ref` or `out`, so it cannot have a default value",
    }

    /// `int this[ref int at] => 0;`
    ByReferenceNotAllowed { name: Name } => {
        code: Error(631),
        premise: Premise::Types,
        message: "{name} cannot be `ref` or `out` here",
    }

    /// `void Add(ref ref int count)`
    RepeatedParameterModifier { modifier: String } => {
        code: Error(1107),
        premise: Premise::Types,
        message: "`{modifier}` is written twice",
    }

    /// `void Add(ref out int count)`
    ConflictingParameterModifiers { modifier: String, earlier: String } => {
        code: Error(8328),
        premise: Premise::Types,
        message: "`{modifier}` does not go with `{earlier}`",
    }

    /// `void Add(readonly int count)`
    StrayReadOnly {} => {
        code: Error(9190),
        premise: Premise::Types,
        message: "`readonly` on a parameter must follow `ref`",
    }

    /// `Cart(this int size)`
    ThisNotAllowed {} => {
        code: Error(27),
        premise: Premise::Types,
        message: "only the first parameter of a method can have `this`",
    }

    /// `static void Add(int count, this Cart cart)`
    ThisNotFirst { name: Name } => {
        code: Error(1100),
        premise: Premise::Types,
        message: "{name} is not the first parameter, so it cannot have `this`",
    }

    /// `static void Add(this params int[] all)`
    ThisWithParams { name: Name } => {
        code: Error(1104),
        premise: Premise::Types,
        message: "{name} cannot be both `this` and `params`",
    }

    /// `static void Add(this int count = 1)`
    ThisWithDefault { name: Name } => {
        code: Error(1743),
        premise: Premise::Types,
        message: "the `this` parameter {name} cannot have a default value",
    }

    /// `delegate (int count = 1) { }`
    DefaultNotAllowed { name: Name } => {
        code: Error(1065),
        premise: Premise::Types,
        message: "{name} is a parameter of an anonymous method, so it cannot have a default value",
    }

    /// `(count = 1) => count`
    DefaultWithoutType { name: Name } => {
        code: Error(9098),
        premise: Premise::Types,
        message: "{name} has a default value, so it needs a type",
    }

    /// `(int a, b) => a + b`
    MixedLambdaParameters {} => {
        code: Error(748),
        premise: Premise::Types,
        message: "either all parameters of a lambda have types, or none",
    }

    /// `int this[] => 0;`
    IndexerWithoutParameters {} => {
        code: Error(1551),
        premise: Premise::Types,
        message: "an indexer needs a parameter",
    }

    /// `int this[int value] { set { } }`
    ParameterNamedValue {} => {
        code: Error(316),
        premise: Premise::Types,
        message: "the indexer's setter already has a parameter named value",
    }
}

/// The parameters of a declaration or a lambda.
pub(super) fn parameters_of(owner: Node<'_>) -> SmallVec<[Node<'_>; 8]> {
    match owner.shape() {
        Shape::Lambda { params, .. } => each(params).collect(),
        Shape::Extension { receiver, .. } => SmallVec::from_slice(&[receiver]),
        _ => each(Header::of(owner).params).collect(),
    }
}

pub(super) fn check_list(check: &mut impl Report, owner: Node<'_>) {
    let parameters = parameters_of(owner);
    let is_lambda = owner.kind() == Kind::Lambda;
    let mut names = SmallVec::<[&str; 8]>::new();
    let mut follows_optional = false;
    for (position, &node) in parameters.iter().enumerate() {
        let Shape::Parameter { modifiers, ref_kind, ty, name: ident, default, .. } = node.shape()
        else {
            continue;
        };
        let is_last = position + 1 == parameters.len();
        let text = ident.text().trim_start_matches('@');
        if ident.is("__arglist") {
            check_argument_list(check, owner, node, is_last);
            continue;
        }
        if names.contains(&text) && !text.is_empty() && !(is_lambda && text == "_") {
            check.report(ident.span(), RepeatedParameter { name: ident.name() });
        }
        names.push(text);
        if is_lambda && ty.is_some() != Header::of(parameters[0]).ty.is_some() {
            check.report(ty.map_or(ident.span(), Node::span), MixedLambdaParameters {});
        }
        if !modifiers.is_empty() || ref_kind != RefKind::None {
            check_modifiers(check, owner, node, position);
        }
        if modifiers.contains(M::PARAMS) && !is_last {
            check.report(node.span(), ParamsNotLast { name: ident.name() });
        }
        if default.is_some() {
            follows_optional = true;
            check_default(check, owner, node);
        } else if follows_optional && !modifiers.contains(M::PARAMS) {
            let next = token_after(node.tree(), node.span().end);
            check.report(next, RequiredAfterOptional { name: ident.name() });
        }
    }
    if let Shape::Property { params: Some(_), name, accessors, .. } = owner.shape() {
        check_indexer(check, name.span().end, owner, &parameters, accessors.iter().any(is_setter));
    }
}

fn is_setter(accessor: Node<'_>) -> bool {
    !matches!(accessor.shape(), Shape::Accessor { kind: sharpsight_syntax::AccessorKind::Get, .. })
}

fn check_indexer(
    check: &mut impl Report,
    name_end: u32,
    indexer: Node<'_>,
    parameters: &[Node<'_>],
    has_setter: bool,
) {
    if parameters.is_empty() {
        let opening = token_after(indexer.tree(), name_end);
        check.report(token_after(indexer.tree(), opening.end), IndexerWithoutParameters {});
    }
    for parameter in parameters.iter().map(|&it| Header::of(it)) {
        if has_setter && parameter.name() == "value" {
            check.report(parameter.name_span, ParameterNamedValue {});
        }
    }
}

fn check_argument_list(check: &mut impl Report, owner: Node<'_>, node: Node<'_>, is_last: bool) {
    let header = Header::of(owner);
    if !matches!(owner.kind(), Kind::Method | Kind::Constructor | Kind::TypeDecl) {
        check.report(node.span(), ArgumentListNotAllowed {});
    } else if !is_last {
        check.report(node.span(), ArgumentListNotLast {});
    } else if owner.kind() == Kind::Method && each(header.type_params).next().is_some() {
        check.report(header.name_span, GenericArgumentList { name: header.name() });
    }
}

fn is_anonymous_method(owner: Node<'_>) -> bool {
    matches!(owner.shape(), Shape::Lambda { kind: LambdaKind::AnonymousMethod, .. })
}

fn check_modifiers(check: &mut impl Report, owner: Node<'_>, node: Node<'_>, position: usize) {
    let name = Header::of(node).name();
    let is_operator = matches!(owner.kind(), Kind::Operator | Kind::Conversion);
    let is_receiver = owner.kind() == Kind::Extension;
    let is_record = matches!(
        owner.shape(),
        Shape::TypeDecl { kind: TypeDeclKind::Record | TypeDeclKind::RecordStruct, .. }
    );
    let is_by_value_or_in = is_operator || is_record || owner.kind() == Kind::Property;
    let is_passing = |word: &str| matches!(word, "ref" | "out" | "in");
    let mut seen = SmallVec::<[&str; 4]>::new();
    for (word, span) in leading_words(node) {
        let excludes = |&earlier: &&str| match (earlier, word) {
            ("this", "out") | ("out", "this") => true,
            (earlier, "params") => is_passing(earlier),
            (earlier, _) => is_passing(earlier) && is_passing(word),
        };
        let modifier = || word.to_owned();
        if seen.contains(&word) {
            check.report(span, RepeatedParameterModifier { modifier: modifier() });
        } else if let Some(earlier) = seen.iter().copied().find(excludes) {
            let earlier = earlier.to_owned();
            check.report(span, ConflictingParameterModifiers { modifier: modifier(), earlier });
        } else {
            match word {
                "readonly" if seen.last() != Some(&"ref") => check.report(span, StrayReadOnly {}),
                "this" if seen.contains(&"params") => check.report(span, ThisWithParams { name }),
                "params" if seen.contains(&"this") => check.report(span, ThisWithParams { name }),
                "this" if !matches!(owner.kind(), Kind::Method | Kind::LocalFunction) => {
                    check.report(span, ThisNotAllowed {});
                }
                "this" if position > 0 => check.report(span, ThisNotFirst { name }),
                "params" if is_operator || is_receiver || is_anonymous_method(owner) => {
                    check.report(span, ParamsNotAllowed { name });
                }
                "ref" | "out" | "in" if seen.contains(&"params") => {
                    check.report(span, ParamsByReference { name });
                }
                "ref" | "out" if is_by_value_or_in && !is_read_only_in_place(owner, node) => {
                    check.report(span, ByReferenceNotAllowed { name });
                }
                "out" if is_receiver => {
                    let earlier = "extension".to_owned();
                    let problem = ConflictingParameterModifiers { modifier: modifier(), earlier };
                    check.report(span, problem);
                }
                _ => {}
            }
        }
        seen.push(word);
    }
}

/// An indexer and a record may take `ref readonly`, and an operator may not.
fn is_read_only_in_place(owner: Node<'_>, parameter: Node<'_>) -> bool {
    matches!(owner.kind(), Kind::Property | Kind::TypeDecl)
        && matches!(parameter.shape(), Shape::Parameter { ref_kind: RefKind::RefReadonly, .. })
}

fn check_default(check: &mut impl Report, owner: Node<'_>, node: Node<'_>) {
    let Shape::Parameter { modifiers, ref_kind, ty, name: ident, .. } = node.shape() else {
        return;
    };
    let name = ident.name();
    if is_anonymous_method(owner) {
        check.report(token_after(node.tree(), ident.span().end), DefaultNotAllowed { name });
    } else if ty.is_none() {
        check.report(ident.span(), DefaultWithoutType { name });
    } else if matches!(ref_kind, RefKind::Ref | RefKind::Out) {
        let word = if ref_kind == RefKind::Ref { "ref" } else { "out" };
        check.report(modifier_span(node, word), ByReferenceWithDefault { name });
    } else if modifiers.contains(M::PARAMS) {
        check.report(modifier_span(node, "params"), ParamsWithDefault { name });
    } else if modifiers.contains(M::THIS) {
        check.report(modifier_span(node, "this"), ThisWithDefault { name });
    }
}
