//! The `Import` element: lists, wildcards, SDKs, and the files that are built in.

use std::path::Path;

use sharpsight_vfs::path;

use super::expand::Scope;
use super::glob::Glob;
use super::text::{split_list, unescape};
use super::{Document, Evaluation};
use crate::context::Problem;
use crate::sdk;
use crate::xml::Element;

const MAX_IMPORT_DEPTH: usize = 200;

impl Evaluation<'_> {
    pub(super) fn evaluate_import(&mut self, file: &Document, element: &Element) {
        let written = element.attribute("Project");
        let scope = Scope::new(self, file);
        let projects = scope.expand(written);
        if !element.attribute("Sdk").is_empty() {
            let reference = sdk::Reference::new(
                &scope.expand(element.attribute("Sdk")),
                &scope.expand(element.attribute("Version")),
            );
            return sdk::import(self, &reference, &[], &projects);
        }
        if projects.trim().is_empty() {
            self.warn_in(
                file,
                "import_not_found",
                &format!("the import \"{written}\" names no file"),
            );
        }
        for project in split_list(&projects) {
            if !self.import_pattern(file.directory(), project) {
                self.warn_in(
                    file,
                    "import_not_found",
                    &format!("the import \"{written}\" was not found"),
                );
            }
        }
    }

    /// Imports what the escaped `pattern` names. It is false if that is one file, and the file is
    /// absent.
    pub fn import_pattern(&mut self, directory: &Path, pattern: &str) -> bool {
        if let Some(glob) = Glob::parse(directory, pattern) {
            let mut files =
                if glob.scans_a_drive() { Vec::new() } else { glob.find(self.context.vfs, &[]) };
            files.sort_by_cached_key(|file| file.full_path.to_lowercase());
            for file in &files {
                self.import_file(&path::normalize(Path::new(&file.full_path)));
            }
            return true;
        }
        let path = path::join(directory, &unescape(pattern));
        if sdk::import_built_in(self, &path) {
            return true;
        }
        let mut problems = Vec::new();
        let found = self.context.locate(&path, &mut problems);
        for problem in problems {
            self.warn(problem);
        }
        let Some(path) = found else { return false };
        self.import_file(&path);
        true
    }

    /// Evaluates the file, unless this project has imported it already.
    pub fn import_file(&mut self, path: &Path) {
        // A restore's own files name another machine's folders, and a fresh clone has none:
        // `PackageImports` stands for them in both cases.
        let is_from_restore =
            path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(".nuget.g"));
        if is_from_restore || !self.imported.insert(path.to_owned()) {
            return;
        }
        if self.import_depth >= MAX_IMPORT_DEPTH {
            let message = format!(
                "{} is imported more than {MAX_IMPORT_DEPTH} deep",
                self.context.show(path)
            );
            return self.warn(Problem::new("limit_exceeded", message));
        }
        match self.context.document(path) {
            Ok(document) => {
                self.import_depth += 1;
                self.evaluate_file(&document);
                self.import_depth -= 1;
            }
            Err(problem) => self.warn(problem),
        }
    }
}
