//! A symbol as C# spells it, such as `Shop.Cart<T>.Add(int)`, and how well one spelling matches
//! another.

use sharpsight_syntax::is_name_char;

/// One dotted part of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// An operator is named `operator +` or `implicit operator int`, and an indexer `this`.
    pub name: String,
    /// How many type parameters it has, if any are written.
    pub arity: Option<usize>,
}

/// A name with its parameters, taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// Whether it starts with `global::`, and so is no mere ending.
    pub is_rooted: bool,
    pub segments: Vec<Segment>,
    /// The tokens of each parameter's type; `None` when no list is written.
    pub parameters: Option<Vec<Vec<String>>>,
}

/// How loosely a spelling matches. Smaller is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Looseness {
    /// Generic segments that were written without their type parameters.
    unwritten_arities: usize,
    /// Parameters that match only if `ref`, `out`, `in` and `?` are ignored.
    pub loose_parameters: usize,
}

const KEYWORD_TYPES: [(&str, &str); 17] = [
    ("bool", "Boolean"),
    ("byte", "Byte"),
    ("sbyte", "SByte"),
    ("char", "Char"),
    ("short", "Int16"),
    ("ushort", "UInt16"),
    ("int", "Int32"),
    ("uint", "UInt32"),
    ("long", "Int64"),
    ("ulong", "UInt64"),
    ("float", "Single"),
    ("double", "Double"),
    ("decimal", "Decimal"),
    ("string", "String"),
    ("object", "Object"),
    ("nint", "IntPtr"),
    ("nuint", "UIntPtr"),
];

/// The name in `System` of the type that a keyword stands for.
pub(crate) fn type_of_keyword(word: &str) -> Option<&'static str> {
    KEYWORD_TYPES.iter().find(|(keyword, _)| *keyword == word).map(|&(_, name)| name)
}

/// The keyword for a type in `System`.
pub(crate) fn keyword_of_type(name: &str) -> Option<&'static str> {
    KEYWORD_TYPES.iter().find(|(_, known)| *known == name).map(|&(keyword, _)| keyword)
}

impl Spelling {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let is_rooted = text.starts_with("global::");
        let text = text.strip_prefix("global::").unwrap_or(text);
        let (name, parameters) = split_parameters(text)?;
        let (path, operator) = split_operator(name);
        let mut segments = Vec::new();
        if !path.is_empty() {
            let path =
                path.replace("..ctor", ".#ctor").replace("..cctor", ".#cctor").replace('+', ".");
            segments = split_outside_brackets(&path, '.')?
                .into_iter()
                .map(segment)
                .collect::<Option<_>>()?;
        }
        segments.extend(operator.map(|name| Segment { name, arity: None }));
        // `string.Join` is `System.String.Join`, while `@string.Join` is not.
        if let Some(name) = type_of_keyword(&segments.first()?.name)
            && !text.starts_with('@')
        {
            let expanded = ["System", name].map(|name| Segment { name: name.into(), arity: None });
            segments.splice(..1, expanded);
        }
        let parameters = match parameters.map(str::trim) {
            None => None,
            Some("") => Some(Vec::new()),
            Some(list) => {
                Some(split_outside_brackets(list, ',')?.into_iter().map(type_tokens).collect())
            }
        };
        Some(Self { is_rooted, segments, parameters })
    }

    pub fn name(&self) -> &str {
        self.segments.last().map_or("", |segment| &segment.name)
    }

    /// Matches this, as written by a caller, against a symbol's full spelling.
    pub(crate) fn looseness(&self, full: &Self) -> Option<Looseness> {
        let skipped = full.segments.len().checked_sub(self.segments.len())?;
        if self.is_rooted && skipped > 0 {
            return None;
        }
        let mut looseness = Looseness::default();
        for (written, actual) in self.segments.iter().zip(&full.segments[skipped..]) {
            if !names_match(&written.name, &actual.name)
                || written.arity.is_some_and(|n| n != actual.arity.unwrap_or(0))
            {
                return None;
            }
            looseness.unwritten_arities +=
                usize::from(written.arity.is_none() && actual.arity.is_some());
        }
        let Some(written) = &self.parameters else { return Some(looseness) };
        let actual = full.parameters.as_ref().filter(|actual| actual.len() == written.len())?;
        for (written, actual) in written.iter().zip(actual) {
            if types_match(written, actual) {
                continue;
            }
            if !types_match(&without_modifiers(written), &without_modifiers(actual)) {
                return None;
            }
            looseness.loose_parameters += 1;
        }
        Some(looseness)
    }
}

fn without_modifiers(tokens: &[String]) -> Vec<String> {
    let is_modifier = |token: &str| matches!(token, "ref" | "out" | "in" | "?");
    tokens.iter().filter(|token| !is_modifier(token)).cloned().collect()
}

/// A conversion's name holds a type, which matches by its ending like any other.
fn names_match(written: &str, actual: &str) -> bool {
    match (written.split_once("plicit operator "), actual.split_once("plicit operator ")) {
        (Some((kind, ty)), Some((actual_kind, actual_ty))) => {
            kind == actual_kind && types_match(&type_tokens(ty), &type_tokens(actual_ty))
        }
        _ => written == actual,
    }
}

/// Whether each written token is the actual one, or a dotted ending of it.
pub(crate) fn types_match(written: &[String], actual: &[String]) -> bool {
    let is_ending = |(written, actual): (&String, &String)| {
        actual
            .strip_suffix(written.as_str())
            .is_some_and(|start| start.is_empty() || start.ends_with('.'))
    };
    written.len() == actual.len() && written.iter().zip(actual).all(is_ending)
}

/// Splits `name(parameters)` or `this[parameters]`.
fn split_parameters(text: &str) -> Option<(&str, Option<&str>)> {
    let (open, close) = match text.chars().last()? {
        ')' => ('(', ')'),
        ']' if !text.contains("operator ") => ('[', ']'),
        _ => return Some((text, None)),
    };
    let mut depth = 0;
    let closes = |&(_, c): &(usize, char)| {
        depth += i32::from(c == close) - i32::from(c == open);
        depth == 0
    };
    let (at, _) = text.char_indices().rev().find(closes)?;
    Some((text[..at].trim_end(), Some(&text[at + 1..text.len() - 1])))
}

/// Splits off a final `operator +` or `implicit operator T`, with its spaces made regular.
fn split_operator(name: &str) -> (&str, Option<String>) {
    let starts = [0].into_iter().chain(name.match_indices('.').map(|(at, _)| at + 1));
    for start in starts {
        for keyword in ["operator", "implicit operator", "explicit operator"] {
            if let Some(rest) = name[start..]
                .strip_prefix(keyword)
                .filter(|rest| rest.starts_with(|c| !is_name_char(c) && c != '.'))
            {
                let words: Vec<_> = [keyword].into_iter().chain(rest.split_whitespace()).collect();
                return (&name[..start.saturating_sub(1)], Some(words.join(" ")));
            }
        }
    }
    (name, None)
}

/// Splits at each separator that no bracket encloses. Unbalanced brackets give `None`.
pub(super) fn split_outside_brackets(text: &str, separator: char) -> Option<Vec<&str>> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, c) in text.char_indices() {
        match c {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' | ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ if c == separator && depth == 0 => {
                parts.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    (depth == 0).then_some(parts)
}

/// Reads `Map`, `Map<K, V>`, `Map{K,V}` or ``Map`2``.
fn segment(text: &str) -> Option<Segment> {
    let text = text.trim().trim_start_matches('@');
    let (name, arity) = match text.find(['<', '{', '`']) {
        Some(at) if text[at..].starts_with('`') => {
            (&text[..at], Some(text[at..].trim_start_matches('`').parse().ok()?))
        }
        Some(at) => (
            &text[..at],
            Some(split_outside_brackets(text[at + 1..].strip_suffix(['>', '}'])?, ',')?.len()),
        ),
        None => (text, None),
    };
    let identifier = name.trim_start_matches(['~', '#']);
    (!identifier.is_empty() && identifier.chars().all(is_name_char))
        .then(|| Segment { name: name.to_owned(), arity })
}

/// A type as dotted names and punctuation, with keywords expanded, and without the names of a
/// parameter or of tuple elements. `List<int> ids` gives `List`, `<`, `System.Int32` and `>`.
pub fn type_tokens(text: &str) -> Vec<String> {
    let text = text
        .split('=')
        .next()
        .unwrap_or_default()
        .replace("global::", "")
        .replace('{', "<")
        .replace('}', ">");
    let mut tokens: Vec<String> = Vec::new();
    let mut rest = text.trim();
    while let Some(first) = rest.chars().next() {
        let is_word = |c: char| is_name_char(c) || c == '.' || c == '@';
        let length = if is_word(first) {
            rest.find(|c| !is_word(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let token = rest[..length].trim_start_matches('@');
        rest = rest[length..].trim_start();
        let follows_type = tokens.last().is_some_and(|last| {
            !matches!(last.as_str(), "ref" | "out" | "in" | "<" | "(" | "," | "[")
        });
        let is_label = is_word(first) && first != '.' && follows_type;
        if !is_label && !matches!(token, "this" | "params" | "scoped" | "readonly") {
            tokens.push(
                type_of_keyword(token)
                    .map_or_else(|| token.to_owned(), |name| format!("System.{name}")),
            );
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looseness(written: &str, full: &str) -> Option<(usize, usize)> {
        let looseness =
            Spelling::parse(written).unwrap().looseness(&Spelling::parse(full).unwrap())?;
        Some((looseness.unwritten_arities, looseness.loose_parameters))
    }

    #[test]
    fn any_dotted_ending_matches() {
        for written in [
            "Add",
            "Cart.Add",
            "global::Shop.Cart.@Add",
            "Add(Int32)",
            "Add( int id = 1 )",
            "Cart+Add",
        ] {
            assert_eq!(looseness(written, "Shop.Cart.Add(int)"), Some((0, 0)), "{written}");
        }
        for written in [
            "art.Add",
            "global::Cart.Add",
            "Add()",
            "Add(long)",
            "Add(t32)",
            "Add<T>",
            "Big.Shop.Cart.Add",
        ] {
            assert_eq!(looseness(written, "Shop.Cart.Add(int)"), None, "{written}");
        }
    }

    #[test]
    fn arities_and_modifiers_may_be_left_out_at_a_cost() {
        let full =
            "A.Map<K, V>.Get<T>(System.Collections.Generic.List<(int a, A.B b)>, out string?)";
        assert_eq!(looseness("Map`2.Get{T}(List<(int, B)>, out string?)", full), Some((0, 0)));
        assert_eq!(looseness("Map<,>.Get(List<(int, B)> items, string)", full), Some((1, 1)));
        assert_eq!(looseness("Map<K>.Get", full), None);
    }

    #[test]
    fn members_without_a_name_have_a_spelling() {
        assert_eq!(
            looseness("Money.operator<(Money, Money)", "A.Money.operator <(A.Money, A.Money)"),
            Some((0, 0))
        );
        assert_eq!(
            looseness("implicit operator Cash[]", "A.Money.implicit operator A.Cash[](A.Money)"),
            Some((0, 0))
        );
        assert_eq!(looseness("Grid.this[int, int]", "Grid.this[int, int]"), Some((0, 0)));
        assert_eq!(looseness("string.Join", "System.String.Join(char)"), Some((0, 0)));
        assert_eq!(Spelling::parse("Cart..ctor").unwrap().name(), "#ctor");
    }

    #[test]
    fn no_text_makes_the_parser_panic() {
        let parts = [
            "a", "é", ".", "<", ">", "(", ")", "[", "]", ",", " ", "`", "1", "operator", "@", "{",
            "}", "#", "=",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let texts = (0..20_000).map(|_| {
            (0..random.usize(0..8)).map(|_| parts[random.usize(..parts.len())]).collect::<String>()
        });
        let parsed: Vec<_> = texts.filter_map(|text| Spelling::parse(&text)).collect();
        assert!(
            parsed.len() > 100
                && parsed.iter().all(|spelling| spelling.looseness(spelling).is_some())
        );
    }
}
