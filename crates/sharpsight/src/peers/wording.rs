//! Errors that name only the tools and arguments which a preset lists.

use super::alias::Part;
use super::{Meaning, Preset};
use crate::error::ToolError;
use crate::tools;

impl Preset {
    /// Rewords the error of a call of the tool named `called`.
    pub fn reword(self, error: &mut ToolError, called: &str) {
        let rows: Vec<_> = self.aliases().iter().filter(|alias| alias.name == called).collect();
        let Some(first) = rows.first() else { return };
        let parameters = || rows.iter().flat_map(|alias| alias.parameters());
        if let Some(rest) = error.message.strip_prefix(first.tool) {
            error.message = format!("{called}{rest}");
        }
        for parameter in parameters() {
            let ours = match parameter.meaning {
                Meaning::Ours(ours) => ours,
                Meaning::Selects(Part::Id | Part::Name) => "symbol",
                _ => continue,
            };
            let (ours, theirs) = (format!("`{ours}`"), format!("`{}`", parameter.name));
            error.message = error.message.replace(&ours, &theirs);
        }
        let own_hint = self.with_listed_tools(&error.hint);
        error.hint = own_hint.filter(|_| error.code != "unknown_argument").unwrap_or_else(|| {
            let names: Vec<_> = parameters().map(|parameter| parameter.name).collect();
            format!("{called} takes {}.", names.join(", "))
        });
    }

    /// Puts the preset's name in place of each tool of ours. Gives `None` if it has none for one.
    fn with_listed_tools(self, hint: &str) -> Option<String> {
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let is_listed = |name: &str| self.aliases().iter().any(|alias| alias.name == name);
        let reword = |piece: &str| {
            let word = piece.trim_end_matches(is_separator);
            if !word.contains('_') || is_listed(word) || tools::named(word).is_none() {
                return Some(piece.to_owned());
            }
            let theirs = self.aliases().iter().find(|alias| alias.tool == word)?;
            Some(piece.replace(word, theirs.name))
        };
        hint.split_inclusive(is_separator).map(reword).collect()
    }
}
