//! Whether a program wrote a file.

use sharpsight_syntax::has_generated_header;

use crate::SourceFile;

const GENERATED_ENDINGS: [&str; 4] = [".g.cs", ".g.i.cs", ".designer.cs", ".generated.cs"];

impl SourceFile {
    /// By a build, or by the conventions for its folder, its name and its first comments. Such a
    /// file may still be checked in and edited, unlike one that `is_generated`.
    pub fn looks_generated(&self) -> bool {
        let path = self.relative_path.to_lowercase();
        self.is_generated
            || path.split('/').any(|folder| folder == "obj" || folder == "bin")
            || self.has_generated_name()
            || has_generated_header(&self.text)
    }

    /// Whether the compiler takes it for generated code by its name.
    pub fn has_generated_name(&self) -> bool {
        let path = self.relative_path.to_lowercase();
        GENERATED_ENDINGS.iter().any(|ending| path.ends_with(ending))
    }
}
