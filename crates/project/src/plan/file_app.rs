//! File-based apps: a C# file that is a program of its own, with `#:` directives in place of a
//! project file.

use std::path::{Path, PathBuf};

use sharpsight_vfs::{Vfs, path};

use super::Plan;
use super::loose::new_project;
use super::synthetic::Builder;
use crate::context::Problem;
use crate::model::{LoadError, LoadOptions};
use crate::msbuild::{escape, files_matching};

/// The item type that `#:include` gives to a file, by its extension.
const ITEM_TYPES: [(&str, &str); 5] = [
    ("cs", "Compile"),
    ("razor", "Content"),
    ("dll", "Reference"),
    ("resx", "EmbeddedResource"),
    ("json", "None"),
];

/// Whether `dotnet run` would take the file as an app.
pub fn is_file_app(vfs: &Vfs, file: &Path) -> bool {
    let is_solution_or_project =
        crate::discovery::is_solution(file) || crate::discovery::is_project(file);
    let has_shebang = || vfs.read_source(file).is_ok_and(|read| read.text.starts_with("#!"));
    path::has_extension(file, "cs") || !is_solution_or_project && has_shebang()
}

/// Whether a source that a search came upon has a line that only a file-based app can have.
pub fn is_marked(vfs: &Vfs, file: &Path, options: &LoadOptions) -> bool {
    text_inside_boundary(vfs, file, options)
        .is_some_and(|text| text.starts_with("#!") || !directives(&text).is_empty())
}

fn text_inside_boundary(vfs: &Vfs, file: &Path, options: &LoadOptions) -> Option<String> {
    if options.boundary.as_ref().is_some_and(|boundary| !boundary.holds(vfs, file)) {
        return None;
    }
    vfs.read_source(file).ok().map(|read| read.text)
}

pub struct FileApp {
    /// The entry file, then the C# files that are included by a path without properties.
    pub files: Vec<PathBuf>,
    project: Builder,
    problems: Vec<Problem>,
}

impl FileApp {
    /// Reads the directives of the entry file, and those of the files that it includes.
    pub fn read(vfs: &Vfs, entry: &Path, options: &LoadOptions) -> Result<FileApp, LoadError> {
        let mut app =
            FileApp { files: vec![entry.to_owned()], project: new_project(), problems: Vec::new() };
        app.project.property("FileBasedProgram", "true");
        app.project.property("EnableDefaultCompileItems", "false");
        app.project.file("Compile", entry);
        let mut next = 0;
        while let Some(file) = app.files.get(next).cloned() {
            let text = match next {
                0 => vfs.read_source(&file)?.text,
                _ => text_inside_boundary(vfs, &file, options).unwrap_or_default(),
            };
            for directive in directives(&text) {
                app.apply(vfs, file.parent().unwrap_or(&file), directive);
            }
            next += 1;
        }
        Ok(app)
    }

    fn apply(&mut self, vfs: &Vfs, folder: &Path, directive: &str) {
        let (kind, value) = directive.split_once(char::is_whitespace).unwrap_or((directive, ""));
        let value = value.trim();
        let split = |separator| {
            value.split_once(separator).map(|(name, value)| (name.trim(), value.trim()))
        };
        let item_type = ITEM_TYPES
            .iter()
            .find(|(extension, _)| path::has_extension(Path::new(value), extension));
        match (kind, split('='), item_type) {
            ("sdk", ..) if !value.is_empty() => self.project.sdks.push(value.replace('@', "/")),
            ("property", Some((name, value)), _) => self.project.property(name, value),
            ("package", ..) if !value.is_empty() => {
                let (name, version) = split('@').unwrap_or((value, ""));
                self.project.item("PackageReference", &[("Include", name), ("Version", version)]);
            }
            ("project", ..) if !value.is_empty() => {
                self.project.item("ProjectReference", &[("Include", &from_folder(folder, value))]);
            }
            ("include", _, Some((_, item_type))) => {
                self.project.item(item_type, &[("Include", &from_folder(folder, value))]);
                for file in files_matching(vfs, folder, value) {
                    if *item_type == "Compile" && !self.files.contains(&file) {
                        self.files.push(file);
                    }
                }
            }
            ("exclude", _, Some((_, item_type))) => {
                self.project.item(item_type, &[("Remove", &from_folder(folder, value))]);
                let (entry, excluded) = (self.files[0].clone(), files_matching(vfs, folder, value));
                self.files.retain(|file| *file == entry || !excluded.contains(file));
            }
            _ => {
                let message = format!("the directive #:{directive} is not understood");
                self.problems.push(Problem::new("unknown_directive", message));
            }
        }
    }

    pub fn add_to(mut self, plan: &mut Plan) {
        if self.project.sdks.is_empty() {
            self.project.sdks.push("Microsoft.NET.Sdk".into());
        }
        // Its own name keeps it apart from a real project beside it, and from that project's
        // restore.
        self.project.property("ProjectAssetsFile", "obj/$(MSBuildProjectFile).assets.json");
        plan.problems.extend(self.problems);
        self.project.add_to(plan, self.files[0].clone(), self.files[0].clone());
    }
}

/// A directive's path as MSBuild text. It is relative to its own file's folder, unless a property
/// starts it.
fn from_folder(folder: &Path, written: &str) -> String {
    if written.starts_with(['$', '/', '\\']) || path::has_drive(written) {
        return written.to_owned();
    }
    format!("{}/{written}", escape(&path::to_slashes(folder)))
}

/// The text after each `#:` that comes before the file's first token.
fn directives(text: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), text.trim_start());
    while rest.starts_with('#') || rest.starts_with("//") || rest.starts_with("/*") {
        let split = if rest.starts_with("/*") {
            rest.split_once("*/")
        } else {
            rest.split_once(['\n', '\r'])
        };
        let (line, after) = split.unwrap_or((rest, ""));
        found.extend(line.strip_prefix("#:").map(str::trim));
        rest = after.trim_start();
    }
    found
}
