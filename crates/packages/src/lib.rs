//! Compiled code: finds a package or an assembly by its exact name, lists its API, and shows its
//! code. Nothing in it is ever run.

mod decompile;
mod library;
mod listing;
mod locate;
mod runtimes;
mod selector;
mod shown;

pub use decompile::{Decompiled, Decompiler, Form, decompile};
pub use library::{Library, Part};
pub use listing::{ApiFilter, ListedMember, ListedType, list};
pub use locate::{Locator, Request};

#[derive(Debug)]
pub struct PackageError {
    pub code: &'static str,
    pub message: String,
    pub hint: &'static str,
    pub candidates: Vec<String>,
}

impl PackageError {
    fn new(code: &'static str, message: String, hint: &'static str) -> Self {
        Self { code, message, hint, candidates: Vec::new() }
    }

    fn among(self, candidates: impl IntoIterator<Item = String>) -> Self {
        Self { candidates: candidates.into_iter().collect(), ..self }
    }
}
