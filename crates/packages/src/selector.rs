//! Finds the types and members of an assembly that a caller's `symbol` means.

use sharpsight_metadata::{Assembly, MemberInfo, MemberKind, TypeIndex};

/// A symbol without its prefix, type arguments and arities, and its parameter types if it has a
/// list of them.
pub(crate) fn parse(symbol: &str) -> (String, Option<Vec<String>>) {
    let symbol = symbol.trim().split_once(':').map_or(symbol.trim(), |(_, rest)| rest);
    let (mut plain, mut depth, mut in_arity) = (String::new(), 0, false);
    for c in symbol.chars() {
        depth += i32::from("<{".contains(c));
        in_arity = c == '`' && !plain.contains('(') || in_arity && c.is_ascii_digit();
        plain.extend((depth == 0 && !in_arity).then_some(if c == '+' { '.' } else { c }));
        depth -= i32::from(">}".contains(c));
    }
    let Some((name, list)) = plain.split_once('(') else { return (plain, None) };
    let types = list
        .split(')')
        .next()
        .unwrap_or_default()
        .split(',')
        .map(str::trim)
        .filter(|it| !it.is_empty());
    (
        name.to_owned(),
        Some(types.map(|it| it.rsplit(['.', ' ']).next().unwrap_or(it).to_owned()).collect()),
    )
}

pub(crate) type Parameters = [String];

/// Whether a dotted name ends in another: `Shop.Cart` in `Cart`, but not in `art`.
pub(crate) fn ends_with(name: &str, ending: &str) -> bool {
    name.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// The types with this full name, or else those whose name ends so.
pub(crate) fn types_named(assembly: &Assembly, name: &str) -> Vec<TypeIndex> {
    let mut exact = Vec::new();
    let mut by_ending = Vec::new();
    for (index, entry) in (0..).zip(assembly.types()) {
        // The simple name rules out most types, without building their full names.
        if !name.ends_with(entry.name.as_str()) {
            continue;
        }
        let full_name = assembly.dotted_name(index);
        if full_name == name {
            exact.push(index);
        } else if ends_with(&full_name, name) {
            by_ending.push(index);
        }
    }
    if exact.is_empty() { by_ending } else { exact }
}

/// Those overloads whose parameters are as written, or all that have as many where no spelling
/// matches.
pub(crate) fn overloads(
    assembly: &Assembly,
    index: TypeIndex,
    name: &str,
    written: Option<&Parameters>,
) -> Vec<MemberInfo> {
    let mut members = assembly.members(index);
    if ["#ctor", "ctor", &assembly.types()[index as usize].name].contains(&name) {
        members.retain(|member| member.kind == MemberKind::Constructor);
    } else {
        members.retain(|member| member.name == name);
    }
    let Some(written) = written else { return members };
    members.retain(|member| member.parameters.len() == written.len());
    let fits = |member: &MemberInfo| {
        let generics = assembly.generics(index).with_method(member);
        let bare = |text: &str| parse(text).0.replace(['?', '@'], "");
        let mut pairs = member.parameters.iter().zip(written);
        pairs.all(|(it, written)| {
            bare(&generics.spell(&it.ty)) == sharpsight_metadata::keyword(&bare(written))
        })
    };
    if members.iter().any(fits) {
        members.retain(fits);
    }
    members
}
