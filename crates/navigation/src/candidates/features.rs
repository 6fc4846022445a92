//! The constructs that call a member without spelling its name, such as `foreach` and `+`.

use sharpsight_semantic::{MemberId, MemberKind, Model};
use sharpsight_syntax::Features;

/// The constructs that would call a member by one of the language's patterns if it had `name`. A
/// rename asks this of the new name too.
pub fn unspelled_uses(model: &Model, id: MemberId, name: &str) -> Features {
    let member = model.member(id);
    // Any static method that takes one span may be named by a `[CollectionBuilder]`.
    let takes_span =
        || matches!(&model.signature(id).parameters[..], [only] if model.is_ref_struct(only.ty));
    let may_build_collections =
        member.kind == MemberKind::Method && member.is_static() && takes_span();
    let by_name = patterns_calling(name);
    if may_build_collections { by_name | Features::COLLECTION_EXPRESSION } else { by_name }
}

/// The constructs that look for a member by this name.
pub(super) fn patterns_calling(name: &str) -> Features {
    let enumeration = Features::FOREACH | Features::COLLECTION_EXPRESSION;
    match name {
        "GetEnumerator" | "GetAsyncEnumerator" | "MoveNext" | "MoveNextAsync" | "Current" => {
            enumeration
        }
        "Dispose" | "DisposeAsync" => enumeration | Features::USING | Features::LOCK,
        "GetAwaiter" | "GetResult" | "IsCompleted" | "OnCompleted" | "UnsafeOnCompleted" => {
            Features::AWAIT
        }
        "Add" => Features::COLLECTION_INITIALIZER | Features::COLLECTION_EXPRESSION,
        "Deconstruct" => Features::DECONSTRUCTION,
        "Length" | "Count" | "Slice" | "Substring" => {
            Features::INDEX | Features::COLLECTION_EXPRESSION
        }
        "Select" | "SelectMany" | "Where" | "Join" | "GroupJoin" | "GroupBy" | "Cast" => {
            Features::QUERY
        }
        "OrderBy" | "OrderByDescending" | "ThenBy" | "ThenByDescending" => Features::QUERY,
        "GetPinnableReference" => Features::FIXED,
        "AppendLiteral" | "AppendFormatted" => Features::INTERPOLATED_STRING,
        "EnterScope" => Features::LOCK,
        _ => Features::empty(),
    }
}

/// The feature of a body that has an operator's token. The operators `true` and `false` have none,
/// since any condition may call them.
pub(super) fn operator_features(token: &str) -> Option<Features> {
    Some(match token {
        "+" => Features::PLUS,
        "-" => Features::MINUS,
        "*" => Features::STAR,
        "/" => Features::SLASH,
        "%" => Features::PERCENT,
        "&" => Features::AMPERSAND,
        "|" => Features::BAR,
        "^" => Features::CARET,
        "!" => Features::BANG,
        "~" => Features::TILDE,
        "++" => Features::INCREMENT,
        "--" => Features::DECREMENT,
        "<<" => Features::SHIFT_LEFT,
        ">>" | ">>>" => Features::SHIFT_RIGHT,
        "==" => Features::EQUAL,
        "!=" => Features::NOT_EQUAL,
        "<" => Features::LESS,
        "<=" => Features::LESS_OR_EQUAL,
        ">" => Features::GREATER,
        ">=" => Features::GREATER_OR_EQUAL,
        _ => return None,
    })
}
