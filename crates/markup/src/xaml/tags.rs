//! The tags of an XML file, with their positions. Unlike an XML parser, it reads on past a
//! half-written tag.

use crate::{Piece, end_of, first_from};

pub enum Tag<'a> {
    Start { element: Element<'a>, is_empty: bool },
    End { name: Piece<'a> },
}

pub struct Element<'a> {
    pub name: Piece<'a>,
    /// Names and values.
    pub attributes: Vec<(Piece<'a>, Piece<'a>)>,
}

pub fn tags(file: Piece<'_>) -> impl Iterator<Item = Tag<'_>> {
    let bytes = file.text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at = end_of(bytes, at, b"<")?;
            at = match bytes[at..] {
                [b'!', b'-', b'-', ..] => end_of(bytes, at, b"-->")?,
                [b'!', b'[', ..] => end_of(bytes, at, b"]]>")?,
                [b'!' | b'?', ..] => end_of(bytes, at, b">")?,
                [b'/', ..] => {
                    return Some(Tag::End { name: file.slice(at + 1, name_end(bytes, at + 1)) });
                }
                _ => return Some(start_tag(file, &mut at)),
            };
        }
    })
}

fn name_end(bytes: &[u8], from: usize) -> usize {
    first_from(bytes, from, |byte| byte.is_ascii_whitespace() || b"<>/=\"'".contains(&byte))
}

fn start_tag<'a>(file: Piece<'a>, at: &mut usize) -> Tag<'a> {
    let bytes = file.text.as_bytes();
    let mut element =
        Element { name: file.slice(*at, name_end(bytes, *at)), attributes: Vec::new() };
    let mut attribute = file.slice(0, 0);
    *at += element.name.text.len();
    loop {
        match bytes[*at..] {
            [b'>', ..] => return Tag::Start { element, is_empty: false },
            [] | [b'<', ..] | [b'/', b'>', ..] => return Tag::Start { element, is_empty: true },
            [quote @ (b'"' | b'\''), ..] => {
                // No value may hold a `<`, so one ends a value whose quote is missing.
                let end = first_from(bytes, *at + 1, |byte| byte == quote || byte == b'<');
                element.attributes.push((
                    std::mem::replace(&mut attribute, file.slice(0, 0)),
                    file.slice(*at + 1, end).trim(),
                ));
                *at = end + usize::from(bytes.get(end) == Some(&quote));
            }
            _ => match name_end(bytes, *at) {
                end if end == *at => *at += 1,
                end => (attribute, *at) = (file.slice(*at, end), end),
            },
        }
    }
}
