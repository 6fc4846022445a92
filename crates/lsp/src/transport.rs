//! Reads the client's messages. One that is damaged costs that message, and not the session.

use std::io::{self, BufRead};

use lsp_server::Message;

/// The next message, or `None` at the end of the input.
pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    while let Some(body) = read_body(input)? {
        match serde_json::from_str(&without_half_characters(&String::from_utf8_lossy(&body))) {
            Ok(message) => return Ok(Some(message)),
            Err(error) => tracing::warn!("a message is ignored: {error}"),
        }
    }
    Ok(None)
}

fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match (line.split_once(':'), length) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse::<u64>().ok();
            }
            (None, Some(length)) => {
                let mut body = Vec::new();
                io::Read::read_to_end(&mut io::Read::take(input, length), &mut body)?;
                return Ok(Some(body));
            }
            _ => {}
        }
    }
}

/// A client in JavaScript writes half an emoji as `\ud83d`, which no Rust string can hold. U+FFFD
/// takes its place, and is one column too.
fn without_half_characters(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut result, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        result += &rest[..at];
        rest = &rest[at..];
        let length = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                result.push('\u{fffd}');
                rest = &rest[6..];
                continue;
            }
            _ => rest.ceil_char_boundary(2),
        };
        result += &rest[..length];
        rest = &rest[length..];
    }
    result + rest
}
