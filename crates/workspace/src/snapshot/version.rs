//! A short text that identifies the content of a snapshot.

use std::hash::{DefaultHasher, Hash, Hasher};

use sharpsight_project::Compilation;

use crate::Snapshot;

impl Snapshot {
    /// Twelve hexadecimal digits. They derive from content and relative paths alone, so another
    /// process gives the same for the same solution.
    pub fn version(&self) -> &str {
        self.version.get_or_init(|| format!("{:012x}", self.hash_content() >> 16))
    }

    fn hash_content(&self) -> u64 {
        let hasher = &mut DefaultHasher::new();
        for file in self.files().iter().chain(self.markup()).chain(self.generator_inputs()) {
            (&file.relative_path, file.hash, file.code_page.name(), &file.compilations)
                .hash(hasher);
        }
        for project in &self.solution().projects {
            (self.relative(&project.path), &project.name, &project.compilations).hash(hasher);
        }
        for compilation in &self.solution().compilations {
            hash_settings(compilation, hasher);
            for content in self.assemblies.hashes(compilation) {
                content.hash(hasher);
            }
        }
        for diagnostic in &self.diagnostics {
            (diagnostic.code, diagnostic.project).hash(hasher);
        }
        hasher.finish()
    }
}

fn hash_settings(compilation: &Compilation, hasher: &mut DefaultHasher) {
    compilation.assembly_name.hash(hasher);
    compilation.framework.hash(hasher);
    compilation.defines.hash(hasher);
    compilation.language_version.hash(hasher);
    compilation.nullable.hash(hasher);
    compilation.output_kind.hash(hasher);
    let mut warnings = compilation.warnings.clone();
    for file in warnings.config_files.drain(..) {
        file.text.hash(hasher);
    }
    warnings.hash(hasher);
    compilation.internals_visible_to.hash(hasher);
    compilation.missing_references.hash(hasher);
    compilation.is_test_project.hash(hasher);
    for reference in &compilation.project_references {
        (reference.compilation, &reference.aliases).hash(hasher);
    }
    for package in &compilation.packages {
        (&package.name, &package.version, package.is_missing()).hash(hasher);
    }
}
