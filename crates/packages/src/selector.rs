//! Finds the types and members of an assembly that a caller's `symbol` means.

use sharpsight_metadata::{Assembly, MemberInfo, MemberKind, TypeIndex};
use sharpsight_navigation::{Spelling, type_tokens};

/// What a `symbol` says. Arities and type arguments do not count, so `Task` also means `Task<T>`.
pub(crate) struct Selector {
    /// A dotted name, which may lack its start.
    pub name: String,
    /// The [`outline`] of each parameter's type, if a list is written.
    pub parameters: Option<Vec<String>>,
}

impl Selector {
    /// Reads a C# spelling or a documentation id.
    pub fn parse(symbol: &str) -> Option<Self> {
        let spelling = Spelling::parse(without_id_marks(symbol.trim()))?;
        let names: Vec<_> = spelling.segments.iter().map(|segment| segment.name.as_str()).collect();
        let parameters =
            spelling.parameters.map(|list| list.iter().map(|ty| outline(ty)).collect());
        Some(Self { name: names.join("."), parameters })
    }
}

/// A documentation id reads as C# does, but for its `M:` and a conversion's `~ReturnType`.
fn without_id_marks(symbol: &str) -> &str {
    let Some(("T" | "M" | "P" | "F" | "E", id)) = symbol.split_once(':') else { return symbol };
    id.split('~').next().unwrap_or(id)
}

/// A type's simple name and array ranks, from its tokens: `List[]` for
/// `ref System.Collections.Generic.List<int>?[]`. Type arguments are left out, since a
/// documentation id has numbers in place of type parameters.
fn outline(tokens: &[String]) -> String {
    let mut outline = String::new();
    let mut depth = 0;
    for token in tokens {
        match token.as_str() {
            "<" => depth += 1,
            ">" => depth -= 1,
            "ref" | "out" | "in" | "?" => {}
            _ if depth == 0 => outline += token.trim_end_matches('@'),
            _ => {}
        }
    }
    outline.rsplit('.').next().unwrap_or_default().to_owned()
}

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
    written: Option<&[String]>,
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
        let types = member.parameters.iter().map(|parameter| generics.spell(&parameter.ty));
        types.zip(written).all(|(actual, written)| outline(&type_tokens(&actual)) == *written)
    };
    if members.iter().any(fits) {
        members.retain(fits);
    }
    members
}

#[cfg(test)]
mod tests {
    use sharpsight_metadata::embedded::{self, Framework, Pack};

    use super::*;

    /// The parameters' types of each member of the framework that a symbol selects.
    fn selected(symbol: &str) -> Vec<String> {
        let selector = Selector::parse(symbol).unwrap();
        let (class, member) = selector.name.rsplit_once('.').unwrap();
        let mut found = Vec::new();
        for assembly in embedded::assemblies(Framework::NetStandard20, Pack::NetCore) {
            for index in types_named(&assembly, class) {
                for member in overloads(&assembly, index, member, selector.parameters.as_deref()) {
                    let generics = assembly.generics(index).with_method(&member);
                    let types = member.parameters.iter().map(|it| generics.spell(&it.ty));
                    found.push(types.collect::<Vec<_>>().join(", "));
                }
            }
        }
        found
    }

    #[test]
    fn a_documentation_id_selects_its_overload() {
        let join = "M:System.String.Join(System.String,System.String[])";
        assert_eq!(selected(join), ["string, string[]"]);
        assert_eq!(
            selected("M:System.Int32.TryParse(System.String,System.Int32@)"),
            ["string, int"]
        );
        assert_eq!(selected("M:System.Decimal.op_Implicit(System.Byte)~System.Decimal"), ["byte"]);
        let list = "M:System.Collections.Generic.List`1.#ctor(System.Collections.Generic.\
                    IEnumerable{`0})";
        assert_eq!(selected(list), ["IEnumerable<T>"]);
    }

    #[test]
    fn a_spelling_may_have_keywords_and_the_names_of_parameters() {
        assert_eq!(selected("string.IndexOf(char value)"), ["char"]);
        assert_eq!(selected("global::System.Math.Abs(long)"), ["long"]);
        assert_eq!(selected("List<T>.List(int)"), ["int"]);
    }

    #[test]
    fn types_that_match_nothing_select_all_overloads_with_as_many_parameters() {
        assert_eq!(selected("Math.Log(Number, Number)"), ["double, double"]);
    }
}
