//! Patching a file: a [`Patch`] says where and what, and [`apply_patch`] checks and writes it.
//!
//! A patch selects either a text (`text` and `matching`) or a declaration (`target`, `extent`,
//! `prelude` and `declaration`). Both are strict: what a patch was not given stays as it is, and
//! where that is in doubt the patch is refused.

mod apply;
mod batch;
mod declaration;
mod draft;
mod extent;
mod matching;
mod prelude;
mod target;
mod text;

use std::sync::Arc;

use sharpsight_navigation::AnalysisError;
use sharpsight_workspace::write::Replacement;
use sharpsight_workspace::{Control, Snapshot};

use crate::change::{Original, SourceChange, Text};

pub use apply::{CheckedPatch, Patches, apply_patch};
pub use batch::Batch;
pub use target::DeclarationRequest;
pub use text::{Mismatch, NumberedLine, TextRequest};

pub struct Patch {
    pub file: Arc<Original>,
    pub selected: Selected,
    /// These are in order, and do not overlap.
    replacements: Vec<Replacement>,
}

/// What a patch replaces.
pub enum Selected {
    Text {
        /// Whether the matches differ from the wanted text in layout.
        is_loose: bool,
        /// How many places were left alone, since the text is only a part of a token there.
        partial_matches: usize,
    },
    Declaration {
        /// The attributes that the old text had anywhere, and the new text has not.
        dropped_attributes: Vec<String>,
    },
}

impl Patch {
    /// Replaces the whole declaration of a symbol.
    pub fn of_declaration(
        snapshot: &Snapshot,
        request: DeclarationRequest,
        control: &Control,
    ) -> Result<Self, AnalysisError> {
        let patch = declaration::replace_declaration(snapshot, request, control)?;
        let file = Original::of(patch.source);
        let selected = Selected::Declaration { dropped_attributes: patch.dropped_attributes };
        Ok(Self { file, selected, replacements: patch.replacements })
    }

    /// How many matches or declarations it replaces.
    pub fn count(&self) -> usize {
        match self.selected {
            Selected::Text { .. } => self.replacements.len(),
            Selected::Declaration { .. } => 1,
        }
    }

    fn add_to(&self, change: &mut SourceChange) {
        for Replacement { span, text } in &self.replacements {
            change.replace(self.file.part(*span), Text::verbatim(text.clone()));
        }
    }
}
