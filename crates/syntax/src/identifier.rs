//! Which characters make an identifier, and what name they spell.

use std::borrow::Cow;
use std::cell::Cell;

use unicode_general_category::{GeneralCategory as Category, get_general_category};

use crate::lexer::{Conditions, lex};
use crate::mentions::hash_name;
use crate::{Name, Span};

/// Whether an identifier may start with a character.
pub fn is_start(c: char) -> bool {
    use Category::*;
    c == '_'
        || matches!(
            get_general_category(c),
            UppercaseLetter
                | LowercaseLetter
                | TitlecaseLetter
                | ModifierLetter
                | OtherLetter
                | LetterNumber
        )
}

/// Whether an identifier may have a character after its first.
pub fn is_part(c: char) -> bool {
    use Category::*;
    is_start(c)
        || matches!(
            get_general_category(c),
            DecimalNumber | ConnectorPunctuation | NonspacingMark | SpacingMark | Format
        )
}

/// The first character of `text`, which may be written `\uXXXX` or `\UXXXXXXXX`, and its length in
/// bytes.
pub(crate) fn first_char(text: &str) -> Option<(char, usize)> {
    let len = match text.as_bytes() {
        [b'\\', b'u', ..] => 6,
        [b'\\', b'U', ..] => 10,
        _ => return text.chars().next().map(|c| (c, c.len_utf8())),
    };
    let code = text
        .get(2..len)?
        .chars()
        .try_fold(0, |code, digit| Some(code << 4 | digit.to_digit(16)?))?;
    Some((char::from_u32(code)?, len))
}

/// Whether code or a doc comment may spell a name with other bytes than its own: by an escape, or
/// with a formatting character inside it.
pub fn may_disguise(text: &str) -> bool {
    let starts_escape =
        |at: usize| ["\\u", "\\U", "&#"].iter().any(|it| text[at..].starts_with(it));
    memchr::memchr2_iter(b'\\', b'&', text.as_bytes()).any(starts_escape)
        || !text.is_ascii()
            && text.chars().any(|c| !c.is_ascii() && get_general_category(c) == Category::Format)
}

/// [`value`], interned. The interner takes a lock, so each thread remembers the names that it saw
/// last.
pub(crate) fn name(spelling: &str) -> Name {
    const SLOTS: usize = 4096;
    thread_local! {
        static RECENT: Box<[Cell<Option<Name>>]> = vec![Cell::new(None); SLOTS].into();
    }
    RECENT.with(|recent| {
        let slot = &recent[(hash_name(spelling.as_bytes()) >> 1) as usize % SLOTS];
        let name = slot
            .get()
            .filter(|name| *name == spelling)
            .unwrap_or_else(|| Name::from(&value(spelling)));
        slot.set(Some(name));
        name
    })
}

/// The name that a token spells: no `@`, escapes resolved, formatting characters dropped.
pub(crate) fn value(spelling: &str) -> Cow<'_, str> {
    let mut rest = spelling.trim_start_matches('@');
    if rest.bytes().all(|byte| byte.is_ascii() && byte != b'\\') {
        return rest.into();
    }
    let mut name = String::new();
    while let Some((c, len)) = first_char(rest) {
        if get_general_category(c) != Category::Format {
            name.push(c);
        }
        rest = &rest[len..];
    }
    name.into()
}

/// The identifier or keyword that starts at an offset, with its `@`, and the name that it spells.
pub fn identifier_at(text: &str, offset: u32) -> Option<(Span, Cow<'_, str>)> {
    let rest = text.get(offset as usize..)?;
    let start = usize::from(rest.starts_with('@'));
    let mut end = start + first_char(&rest[start..]).filter(|&(c, _)| is_start(c))?.1;
    while let Some((_, len)) = first_char(&rest[end..]).filter(|&(c, _)| is_part(c)) {
        end += len;
    }
    Some((Span::new(offset, offset + end as u32), value(&rest[..end])))
}

/// Whether a name needs an `@`.
pub fn is_keyword(name: &str) -> bool {
    let lexed = lex(name, Span::new(0, name.len() as u32), Conditions::Evaluate(&[]));
    lexed.tokens.first().is_some_and(|token| token.kind.is_keyword())
}
