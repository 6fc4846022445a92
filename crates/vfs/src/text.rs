//! Bytes to text and back, by the compiler's rule: the byte order mark, else the project's code
//! page, else UTF-8.

use crate::content_hash;

/// A decoded file. The text has no byte order mark, and keeps its line ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub text: String,
    pub encoding: Encoding,
    /// Whether some bytes are not valid in the encoding. The text has U+FFFD in their place.
    pub has_bad_bytes: bool,
    /// The [`content_hash`] of the file's bytes.
    pub hash: u64,
}

/// How a file without a byte order mark is read: MSBuild's `CodePage`. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePage(&'static encoding_rs::Encoding);

impl CodePage {
    pub const UTF8: Self = Self(encoding_rs::UTF_8);

    /// The code page with a Windows number, such as 1252, if it is supported.
    pub fn numbered(number: u16) -> Option<Self> {
        codepage::to_encoding_no_replacement(number).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0.name()
    }

    pub fn decode(self, bytes: &[u8]) -> Text {
        let (text, charset, has_bad_bytes) = self.0.decode(bytes);
        let encoding =
            Encoding { charset, has_bom: encoding_rs::Encoding::for_bom(bytes).is_some() };
        Text { text: text.into_owned(), encoding, has_bad_bytes, hash: content_hash(bytes) }
    }
}

impl Default for CodePage {
    fn default() -> Self {
        Self::UTF8
    }
}

/// Decodes a file to which no project's code page applies.
pub fn decode(bytes: &[u8]) -> Text {
    CodePage::UTF8.decode(bytes)
}

/// How one file is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_bom: bool,
}

impl Encoding {
    /// The standard name, such as `UTF-16LE` or `Shift_JIS`.
    pub fn name(self) -> &'static str {
        self.charset.name()
    }

    /// The bytes of a file that holds `text`, or `None` if the code page lacks one of its
    /// characters.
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
