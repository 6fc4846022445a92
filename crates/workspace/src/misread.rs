//! Tells when a file's code did not come through its decoding, because it was saved in another
//! encoding.

use sharpsight_project::{Diagnostic, DiagnosticKind, Solution};

use sharpsight_syntax::SyntaxError;
use sharpsight_vfs::Text;

use crate::SourceFile;

/// The compiler's error for a character that starts no token.
const UNEXPECTED_CHARACTER: u16 = 1056;

impl SourceFile {
    /// The line of the first byte that is not text and harms the code. In a comment or a string one
    /// seldom does, but in Shift-JIS the second byte of a character may be a backslash, which then
    /// escapes the string's closing quote.
    fn first_misread_line(&self) -> Option<u32> {
        let is_from_bad_byte = |error: &&SyntaxError| {
            let text = self.text.get(error.span.range()).unwrap_or_default();
            // UTF-16 that has no byte order mark is valid UTF-8, in which every other character is
            // NUL.
            text.contains('\u{fffd}')
                || error.code == UNEXPECTED_CHARACTER && text.starts_with('\0')
        };
        let errors = self.outlines.iter().flat_map(|outline| outline.errors());
        let first = errors
            .filter(is_from_bad_byte)
            .map(|error| error.span.start)
            .chain(self.escaped_quote)
            .min()?;
        Some(self.lines().line(first))
    }

    /// Says so if the file was saved in another encoding than it is read in, and its code suffers.
    pub fn misreading(&self) -> Option<String> {
        let line = self.first_misread_line()?;
        // The lines of a document that was derived from markup are not the file's.
        let place = if self.origin.is_some() { String::new() } else { format!(":{line}") };
        Some(format!(
            "{}{place} has a byte in its code that is not text in the file's encoding, so a name \
             may be misread: set CodePage in the project, or save the file as UTF-8",
            self.relative_path
        ))
    }
}

/// Where a bad byte is followed by an escaped quote. Two of them on a line hide the code between,
/// with no error.
pub(crate) fn escaped_quote(read: &Text) -> Option<u32> {
    if !read.has_bad_bytes {
        return None;
    }
    read.text.find("\u{fffd}\\\"").map(|at| at as u32)
}

pub(crate) fn diagnostic(file: &SourceFile, solution: &Solution) -> Option<Diagnostic> {
    let message = file.misreading()?;
    let project = file.compilations.first().map(|id| solution.compilations[id.0 as usize].project);
    Some(Diagnostic { kind: DiagnosticKind::Warning, code: "source_misread", project, message })
}
