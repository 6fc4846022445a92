//! Whether what generators read, besides source, may have changed since a build.
//!
//! A build records some of it by content: options in the PDB, and in `obj` the analyzers of
//! packages and the properties that generators see. Of project files and additional files it
//! records nothing, so there a later time counts as a change.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use sharpsight_project::{Compilation, LanguageVersion, Nullable};
use sharpsight_vfs::Stamp;

use super::Context;
use super::analyzers::analyzer_packages;
use super::pdb::LastBuild;

pub(super) struct Changes<'a> {
    build: &'a LastBuild,
    context: &'a Context<'a>,
    compilation: &'a Compilation,
    /// Whether the project file or one of its imports was written after the build.
    pub is_project_edited: bool,
}

impl<'a> Changes<'a> {
    pub fn since(build: &'a LastBuild, context: &'a Context, compilation: &'a Compilation) -> Self {
        let mut changes = Self { build, context, compilation, is_project_edited: false };
        let project_files = &compilation.build_inputs.project_files;
        changes.is_project_edited = project_files.iter().any(|file| changes.is_newer(file));
        changes
    }

    pub fn of_other_inputs(&self) -> bool {
        self.of_additional_files()
            || self.of_own_generators()
            || self.of_packages()
            || self.is_project_edited && (self.of_properties() || self.of_options())
    }

    fn is_newer(&self, file: &Path) -> bool {
        self.context.files.stamp(file).is_some_and(|stamp| is_later(stamp, self.build.stamp))
    }

    fn of_additional_files(&self) -> bool {
        let (files, inputs) = (self.context.files, &self.compilation.build_inputs);
        let built = self.build.stamp;
        let mut is_suspect = self.is_project_edited;
        for file in &inputs.additional_files {
            // The read makes a running server notice the next edit.
            let stamp = files.read(file).ok().and_then(|_| files.stamp(file));
            // A file that is moved into place keeps the time at which it was written.
            is_suspect |= stamp.is_none_or(|stamp| {
                is_later(stamp, built) || stamp.changed > built.changed.max(built.modified)
            });
        }
        // Only its folder tells that a file is gone.
        is_suspect |= inputs.additional_folders.iter().any(|folder| self.is_newer(folder));
        is_suspect && self.context.analyzers.any_reads_files(self.compilation)
    }

    fn of_own_generators(&self) -> bool {
        let analyzers = &self.context.analyzers;
        let is_changed = |id| analyzers.has_changed_since(id, self.build.stamp);
        analyzers.projects(self.compilation).into_iter().any(is_changed)
            || self.compilation.loose_analyzer_files().any(|file| {
                // The read makes a running server notice the next build of it.
                self.context.files.read(file).is_err() || self.is_newer(file)
            })
    }

    /// `NAME.assets.cache` has the paths of the analyzers that the build took from packages.
    fn of_packages(&self) -> bool {
        let (files, compilation) = (self.context.files, self.compilation);
        let mut above = compilation.intermediate_directory.ancestors().take(4);
        let is_restored_again =
            above.any(|folder| self.is_newer(&folder.join("project.assets.json")));
        if !self.is_project_edited && !is_restored_again {
            return false;
        }
        let today: BTreeSet<_> = analyzer_packages(files, compilation)
            .map(|(package, _)| format!("{}/{}", package.name, package.version).to_lowercase())
            .collect();
        match self.left_by_build("assets.cache") {
            Some(cache) => packages_with_analyzers(&cache) != today,
            None => !today.is_empty(),
        }
    }

    /// The build passes properties to generators as lines such as `build_property.Name = value`.
    fn of_properties(&self) -> bool {
        let visible = &self.compilation.build_inputs.visible_properties;
        let Some(text) = self.left_by_build("GeneratedMSBuildEditorConfig.editorconfig") else {
            return true;
        };
        let recorded: Vec<_> = text
            .lines()
            .filter_map(|line| line.strip_prefix("build_property.")?.split_once('='))
            .collect();
        visible.iter().any(|(name, value)| {
            let found = recorded.iter().find(|(own, _)| own.trim().eq_ignore_ascii_case(name));
            let old = found.map_or("", |(_, old)| old.trim());
            old.replace('\\', "/") != value.replace('\\', "/")
        })
    }

    fn of_options(&self) -> bool {
        let nullable = match self.compilation.nullable {
            Nullable::Disable => "",
            Nullable::Warnings => "Warnings",
            Nullable::Annotations => "Annotations",
            Nullable::Enable => "Enable",
        };
        let version = self.compilation.language_version;
        // What `latest` means depends on the compiler.
        let has_version = |built: &str| {
            version == LanguageVersion::LATEST || built.eq_ignore_ascii_case(&version.to_string())
        };
        self.build.option("nullable") != Some(nullable)
            || !self.build.option("language-version").is_some_and(has_version)
    }

    /// The text of `PROJECT.ENDING` in the intermediate folder, unless a later build that never
    /// finished has written it again.
    fn left_by_build(&self, ending: &str) -> Option<String> {
        let project = self.context.project_file(self.compilation).file_stem()?.to_string_lossy();
        let file = self.compilation.intermediate_directory.join(format!("{project}.{ending}"));
        let bytes = self.context.files.read(&file).ok()?;
        (!self.is_newer(&file)).then(|| String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// A file that exists only in memory, as an edit or a git revision does, has no time and counts as
/// later.
pub(super) fn is_later(stamp: Stamp, built: Stamp) -> bool {
    stamp.modified > built.modified || stamp.modified == SystemTime::UNIX_EPOCH
}

/// The `name/version` before each `/analyzers/` in the text.
fn packages_with_analyzers(cache: &str) -> BTreeSet<String> {
    let text = cache.replace('\\', "/").to_lowercase();
    let package = |(end, _): (usize, &str)| {
        let mut parts = text[..end].rsplit('/');
        let (version, name) = (parts.next()?, parts.next()?);
        version.starts_with(|c: char| c.is_ascii_digit()).then(|| format!("{name}/{version}"))
    };
    text.match_indices("/analyzers/").filter_map(package).collect()
}
