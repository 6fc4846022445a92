//! Expansion of `%(Metadata)` and of `@(Items)`, with their transforms and item functions.

use rustc_hash::FxHashSet;

use super::expand::{MAX_VALUE_BYTES, Scope, substitute};
use super::functions::split_path;
use super::items::{Item, Items};
use super::methods::{self, Value};
use super::text::{escape, expression_length, is_name, name_length, unescape, unquote};

/// Replaces `%(Name)` and `%(Type.Name)` with the item's metadata.
pub fn expand_metadata(scope: &Scope, text: &str, item: &Item) -> String {
    replace_metadata(scope, text, &mut |body| {
        item.raw(body.rsplit('.').next().unwrap_or_default().trim())
    })
}

/// Replaces each `%(…)`. Those inside an item list are that list's own, and stay.
pub fn replace_metadata(
    scope: &Scope,
    mut text: &str,
    value: &mut dyn FnMut(&str) -> String,
) -> String {
    let mut expand = |text: &str| {
        scope.within_limit(substitute(text, "%(", |body, result| result.push_str(&value(body))))
    };
    let mut result = String::new();
    while let Some((start, length)) =
        text.find("@(").and_then(|start| Some((start, expression_length(&text[start..])?)))
    {
        result += &expand(&text[..start]);
        result += &text[start..start + length];
        text = &text[start + length..];
    }
    result + &expand(text)
}

/// Replaces each item list with its items' identities.
pub fn expand_lists(scope: &Scope, items: &Items, text: String) -> String {
    if !text.contains("@(") {
        return text;
    }
    scope.within_limit(substitute(&text, "@(", |body, result| {
        let (list, separator) = evaluate_or_warn(scope, items, body);
        result.push_str(&join(&list, separator.unwrap_or(";")));
    }))
}

/// The items, if the whole of `text` is one item list.
pub fn item_list(scope: &Scope, items: &Items, text: &str) -> Option<Vec<Item>> {
    if !text.starts_with('@') || expression_length(text)? != text.len() {
        return None;
    }
    Some(match evaluate_or_warn(scope, items, text[2..text.len() - 1].trim()) {
        (list, Some(separator)) if !list.is_empty() => {
            vec![Item::new(scope, unescape(&join(&list, separator)))]
        }
        (list, _) => list,
    })
}

fn join(list: &[Item], separator: &str) -> String {
    list.iter().map(|item| escape(&item.identity)).collect::<Vec<_>>().join(separator)
}

fn evaluate_or_warn<'t>(
    scope: &Scope,
    items: &Items,
    body: &'t str,
) -> (Vec<Item>, Option<&'t str>) {
    evaluate(scope, items, body).unwrap_or_else(|| {
        scope.warn(
            "unsupported_expression",
            &format!("@({body}) cannot be evaluated, and is taken as empty"),
        );
        (Vec::new(), None)
    })
}

/// Evaluates `Type->step->step, 'separator'`.
fn evaluate<'t>(
    scope: &Scope,
    items: &Items,
    body: &'t str,
) -> Option<(Vec<Item>, Option<&'t str>)> {
    let (item_type, mut rest) = body.split_at(name_length(body));
    let mut list = items.of(item_type).to_vec();
    while let Some(step) = rest.trim_start().strip_prefix("->").map(str::trim_start) {
        if let Some(quoted) = step.strip_prefix('\'') {
            let (template, after) = quoted.split_once('\'')?;
            list = rename(scope, &list, |item| {
                Some(unescape(&expand_metadata(scope, template, item)).into_owned())
            })?;
            rest = after;
        } else {
            let (name, arguments, after) = scope.member(step)?;
            (list, rest) = (function(scope, list, &name, &arguments)?, after);
        }
    }
    match rest.trim() {
        "" => is_name(item_type).then_some((list, None)),
        rest => Some((list, Some(unquote(rest.strip_prefix(',')?.trim())))),
    }
}

fn rename(
    scope: &Scope,
    list: &[Item],
    identity: impl Fn(&Item) -> Option<String>,
) -> Option<Vec<Item>> {
    let mut renamed = Vec::new();
    let mut total_bytes = 0;
    for item in list {
        let identity = identity(item)?;
        total_bytes += identity.len();
        if total_bytes > 8 * MAX_VALUE_BYTES {
            return None;
        }
        if !identity.is_empty() {
            renamed.push(item.renamed(scope, &identity));
        }
    }
    Some(renamed)
}

fn function(
    scope: &Scope,
    mut list: Vec<Item>,
    name: &str,
    arguments: &[String],
) -> Option<Vec<Item>> {
    let mut seen = FxHashSet::default();
    match (name, arguments) {
        ("count", []) => list = vec![Item::new(scope, list.len().to_string())],
        ("anyhavemetadatavalue", [key, value]) => {
            list = vec![Item::new(scope, list.iter().any(|item| item.is(key, value)).to_string())];
        }
        ("distinct", []) => list.retain(|item| seen.insert(item.identity.to_lowercase())),
        ("distinctwithcase", []) => list.retain(|item| seen.insert(item.identity.clone())),
        ("reverse", []) => list.reverse(),
        ("exists", []) => {
            list.retain(|item| scope.evaluation.context.vfs.find(&item.path()).is_some())
        }
        ("hasmetadata", [key]) => list.retain(|item| !item.is(key, "")),
        ("withmetadatavalue", [key, value]) => list.retain(|item| item.is(key, value)),
        ("withoutmetadatavalue", [key, value]) => list.retain(|item| !item.is(key, value)),
        ("clearmetadata", []) => {
            list = list.iter().map(|item| Item::new(scope, &item.identity)).collect()
        }
        ("metadata", [key]) => return rename(scope, &list, |item| Some(item.get(key))),
        (
            "identity" | "fullpath" | "filename" | "extension" | "relativedir" | "recursivedir"
            | "rootdir" | "directory",
            [],
        ) => {
            return rename(scope, &list, |item| Some(item.get(name)));
        }
        ("directoryname", []) => {
            return rename(scope, &list, |item| {
                Some(split_path(&item.get("FullPath")).0.trim_end_matches('/').to_owned())
            });
        }
        _ => {
            return rename(scope, &list, |item| {
                methods::call(item.identity.as_str().into(), name, arguments).map(Value::into_text)
            });
        }
    }
    Some(list)
}
