//! The text that a model writes, with the place that each part of it stems from.

use std::path::PathBuf;

use sharpsight_semantic::{Attribute, FileId, Place};
use sharpsight_syntax::NodeId;

/// What a model gives for one compilation.
#[derive(Default)]
pub struct Modelled {
    pub files: Vec<Declarations>,
    /// The inputs that could not be modelled, each with its cause, such as
    /// `basket.proto:3: expected ';'`. The names that they would declare are in doubt.
    pub gaps: Vec<String>,
}

/// One C# file that stands for a generator's output.
pub struct Declarations {
    /// A file name that no other file of this generator and compilation has.
    pub name: String,
    pub text: String,
    /// Each origin holds from its offset in `text` up to the next one's.
    pub origins: Vec<(u32, Origin)>,
}

/// What a generated declaration stems from. Answers show that place, since the modelled text is in
/// no file that anyone could open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The name of a C# declaration, such as the field behind an observable property.
    Declaration(Place),
    /// An attribute, such as the `[JsonSerializable]` behind a context's property. A file's root
    /// node stands for the whole file.
    Attribute { file: FileId, node: NodeId },
    /// A place in a file that is not C#, and that the model has read.
    Text { path: PathBuf, offset: u32 },
}

impl From<Attribute<'_>> for Origin {
    fn from(attribute: Attribute<'_>) -> Self {
        Self::Attribute { file: attribute.file(), node: attribute.node_id() }
    }
}

impl Declarations {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), text: String::new(), origins: Vec::new() }
    }

    pub fn line(&mut self, text: &str) {
        self.text.push_str(text);
        self.text.push('\n');
    }

    /// Says where the lines that are written next stem from.
    pub fn derive_from(&mut self, origin: Origin) {
        self.origins.push((self.text.len() as u32, origin));
    }
}
