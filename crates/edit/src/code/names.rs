//! The names that a refactoring declares.

use sharpsight_navigation::{AnalysisError, ErrorKind};
use sharpsight_syntax::{identifier_at, is_keyword};

/// The identifier that the caller wrote, as code must spell it.
pub(crate) fn checked_identifier(written: &str) -> Result<String, AnalysisError> {
    let written = written.trim();
    match identifier_at(written, 0) {
        Some((span, name)) if span.end as usize == written.len() => Ok(escaped(&name)),
        _ => Err(AnalysisError::new(
            ErrorKind::InvalidName,
            format!("`{written}` is not a C# identifier"),
        )),
    }
}

/// A name, with `@` before it if it is a keyword.
pub(crate) fn escaped(name: &str) -> String {
    if is_keyword(name) { format!("@{name}") } else { name.to_owned() }
}
