//! JSON as .NET's tools accept it: with comments and trailing commas.

use serde::de::DeserializeOwned;

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_slice(&strict(text)))
        .map_err(|error| error.to_string())
}

/// Blanks out what strict JSON forbids, and keeps every position.
fn strict(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut last_comma) = (0, None);
    while at < bytes.len() {
        match (bytes[at], bytes.get(at + 1)) {
            (b'/', Some(&second @ (b'/' | b'*'))) => {
                let close = if second == b'/' { "\n" } else { "*/" };
                let end = text[at + 2..]
                    .find(close)
                    .map_or(text.len(), |length| at + 2 + length + close.len());
                bytes[at..end]
                    .iter_mut()
                    .filter(|byte| **byte != b'\n')
                    .for_each(|byte| *byte = b' ');
                at = end - 1;
            }
            (b'"', _) => {
                last_comma = None;
                at += 1;
                while bytes.get(at).is_some_and(|&byte| byte != b'"') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
            }
            (b',', _) => last_comma = Some(at),
            (b']' | b'}', _) => last_comma.take().into_iter().for_each(|comma| bytes[comma] = b' '),
            (byte, _) if !byte.is_ascii_whitespace() => last_comma = None,
            _ => {}
        }
        at += 1;
    }
    bytes
}
