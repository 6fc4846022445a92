//! Bytes to text and back: byte order marks, UTF-16 and legacy code pages.

/// A decoded file. The text has no byte order mark, and keeps its line ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub text: String,
    pub encoding: Encoding,
    /// The [`content_hash`] of the file's bytes.
    pub hash: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_bom: bool,
}

impl Encoding {
    pub const UTF8: Encoding = Encoding { charset: encoding_rs::UTF_8, has_bom: false };

    /// The standard name, such as `UTF-16LE` or `Shift_JIS`.
    pub fn name(self) -> &'static str {
        self.charset.name()
    }

    pub fn has_bom(self) -> bool {
        self.has_bom
    }

    /// The bytes of a file that holds `text`, or `None` if the code page lacks one of its characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = if self.has_bom { format!("\u{feff}{text}") } else { text.to_owned() };
        if self.charset == encoding_rs::UTF_16LE {
            Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
        } else if self.charset == encoding_rs::UTF_16BE {
            Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
        } else {
            let (bytes, _, lossy) = self.charset.encode(&text);
            (!lossy).then(|| bytes.into_owned())
        }
    }
}

/// A hash that is the same in every process and on every platform.
pub fn content_hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// Decodes by the byte order mark; without one as UTF-16 if it looks so, as UTF-8 if it is valid,
/// and otherwise in the likeliest legacy code page. Malformed bytes become U+FFFD.
pub fn decode(mut bytes: Vec<u8>) -> Text {
    let hash = content_hash(&bytes);
    let bom = encoding_rs::Encoding::for_bom(&bytes);
    bytes.drain(..bom.map_or(0, |(_, length)| length));
    let declared = bom.map(|(charset, _)| charset).or_else(|| unmarked_utf16(&bytes));
    let has_bom = bom.is_some();
    if declared.is_none_or(|charset| charset == encoding_rs::UTF_8) {
        match String::from_utf8(bytes) {
            Ok(text) => return Text { text, encoding: Encoding { has_bom, ..Encoding::UTF8 }, hash },
            Err(error) => bytes = error.into_bytes(),
        }
    }
    let charset = declared.unwrap_or_else(|| likeliest_code_page(&bytes));
    let text = charset.decode_without_bom_handling(&bytes).0.into_owned();
    Text { text, encoding: Encoding { charset, has_bom }, hash }
}

/// Source and project files start with ASCII, so in UTF-16 every other byte of the start is zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match *bytes {
        [1..=127, 0, 1..=127, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0, 1..=127, 0, 1..=127, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    }
}

fn likeliest_code_page(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, true);
    detector.guess(None, false)
}
