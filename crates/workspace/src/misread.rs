//! Tells when a file's code did not come through its decoding, because it was saved in another encoding.

use sharpsight_project::{Diagnostic, DiagnosticKind, Solution};

use crate::SourceFile;

/// The compiler's error for a character that starts no token.
const UNEXPECTED_CHARACTER: u16 = 1056;

impl SourceFile {
    /// The line of the first byte that is not text and lies in code. In a comment or a string it hides no name.
    fn first_misread_line(&self) -> Option<u32> {
        let errors = self.outlines.iter().flat_map(|outline| outline.errors());
        let strays = errors.filter(|error| error.code == UNEXPECTED_CHARACTER).map(|error| error.span.start);
        // UTF-16 that has no byte order mark is valid UTF-8, in which every other character is NUL.
        let first = strays.filter(|&at| self.text[at as usize..].starts_with(['\u{fffd}', '\0'])).min()?;
        Some(self.lines().line(first))
    }

    /// Says so if the file was saved in another encoding than it is read in, and its code suffers.
    pub fn misreading(&self) -> Option<String> {
        let line = self.first_misread_line()?;
        // The lines of a document that was derived from markup are not the file's.
        let place = if self.origin.is_some() { String::new() } else { format!(":{line}") };
        Some(format!(
            "{}{place} has a byte in its code that is not text in the file's encoding, so a name may be misread: \
             set CodePage in the project, or save the file as UTF-8",
            self.relative_path
        ))
    }
}

pub(crate) fn diagnostic(file: &SourceFile, solution: &Solution) -> Option<Diagnostic> {
    let message = file.misreading()?;
    let project = file.compilations.first().map(|id| solution.compilations[id.0 as usize].project);
    Some(Diagnostic { kind: DiagnosticKind::Warning, code: "source_misread", project, message })
}
