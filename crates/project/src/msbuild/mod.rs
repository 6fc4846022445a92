//! MSBuild's evaluation: properties and imports first, then item definitions, then items.
//! Then come the groups of the targets that precede the compiler. No task is ever run.

mod batching;
mod condition;
mod evaluation;
mod expand;
mod functions;
mod glob;
mod imports;
mod items;
mod methods;
mod schedule;
mod targets;
mod text;
mod transforms;

use std::path::{Path, PathBuf};

pub use evaluation::{Evaluation, PackageImports};
pub use functions::split_path;
pub use glob::{files_matching, pattern_matches};
pub use items::{Item, Items, split_aliases};
pub use schedule::BUILT_IN_TARGETS;
pub use targets::ResolvedReference;
pub use text::{escape, split_list, split_outside, unescape};

use crate::xml::Element;

/// A project, or a file that one imports.
#[derive(Debug)]
pub struct Document {
    pub path: PathBuf,
    pub root: Element,
}

impl Document {
    pub fn parse(path: &Path, text: &str) -> Result<Document, String> {
        let root = Element::parse(text)?;
        if root.name != "Project" {
            return Err(format!("its root element is <{}>, not <Project>", root.name));
        }
        Ok(Document { path: path.to_owned(), root })
    }

    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}
