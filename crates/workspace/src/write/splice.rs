//! Puts new text into a file's bytes, in its own encoding, and keeps the other bytes even if they
//! are malformed.

use encoding_rs::Encoding;
use sharpsight_syntax::Span;
use sharpsight_vfs::CodePage;

use super::Refusal;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    /// In the decoded text.
    pub span: Span,
    pub text: String,
}

/// The text after some replacements, which are in order.
pub fn replaced(text: &str, replacements: &[Replacement]) -> String {
    let (mut result, mut from) = (String::with_capacity(text.len()), 0);
    for replacement in replacements {
        result.extend([&text[from..replacement.span.start as usize], &replacement.text]);
        from = replacement.span.end as usize;
    }
    result + &text[from..]
}

pub(super) fn splice(
    bytes: &[u8],
    code_page: CodePage,
    replacements: &[Replacement],
) -> Result<Vec<u8>, Refusal> {
    let old = code_page.decode(bytes);
    let (encoding, wanted) = (old.encoding, replaced(&old.text, replacements));
    let cannot_hold = |text: &str| Refusal::Encoding(encoding.name(), text.to_owned());
    let mut new_characters =
        replacements.iter().flat_map(|new| new.text.matches(|c: char| !c.is_ascii()));
    if old.has_bad_bytes && new_characters.clone().any(|character| character == "\u{fffd}") {
        return Err(Refusal::BadBytes);
    }
    if let Some(character) =
        new_characters.clone().find(|character| encoding.encode(character).is_none())
    {
        return Err(cannot_hold(character));
    }
    let charset = Encoding::for_label(encoding.name().as_bytes()).unwrap_or(encoding_rs::UTF_8);
    let mark = encoding.encode("").unwrap_or_default().len();
    let result = if encoding.encode(&old.text).is_some_and(|again| again == bytes) {
        encoding.encode(&wanted)
    } else {
        let encode = |text: &str| Some(encoding.encode(text)?.split_off(mark));
        piecewise(&bytes[mark..], charset, replacements, encode)
            .map(|body| [&bytes[..mark], &body].concat())
    };
    // A malformed byte can join the new bytes after it, and make another character of them.
    let result = result.filter(|result| code_page.decode(result).text == wanted);
    result.ok_or_else(|| cannot_hold(new_characters.next().unwrap_or("the new text")))
}

/// For bytes that their text would not give back: malformed ones, or one of two codes for the same
/// character.
fn piecewise(
    bytes: &[u8],
    charset: &'static Encoding,
    replacements: &[Replacement],
    encode: impl Fn(&str) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let mut decoder = charset.new_decoder_without_bom_handling();
    let (mut read, mut decoded, mut overshoot) = (0, 0, String::new());
    let mut byte_offset = |offset: u32| {
        let offset = offset as usize;
        while decoded < offset {
            let mut buffer = [0; 32];
            let is_last = read + 1 == bytes.len();
            let (_, _, written, _) =
                decoder.decode_to_utf8(bytes.get(read..=read)?, &mut buffer, is_last);
            (read, decoded) = (read + 1, decoded + written);
            overshoot = String::from_utf8_lossy(&buffer[..written]).into_owned();
        }
        // A malformed sequence shows only with the byte after it, which may be a character too.
        read.checked_sub(
            encode(overshoot.get(overshoot.len().checked_sub(decoded - offset)?..)?)?.len(),
        )
    };
    let (mut result, mut from) = (Vec::with_capacity(bytes.len()), 0);
    for replacement in replacements {
        result.extend(bytes.get(from..byte_offset(replacement.span.start)?)?);
        result.extend(encode(&replacement.text)?);
        from = byte_offset(replacement.span.end)?;
    }
    result.extend(&bytes[from..]);
    Some(result)
}
