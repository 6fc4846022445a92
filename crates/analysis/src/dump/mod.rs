//! The engine's view of a solution, in the formats that the conformance harness compares with
//! Roslyn's.

mod expressions;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sharpsight_navigation::{AnalysisError, ErrorKind, Scope, inputs_of, project_of};
use sharpsight_project::dump_framework;
use sharpsight_semantic::{FileId, Use};
use sharpsight_syntax::ParseOptions;
use sharpsight_vfs::{Vfs, path};
use sharpsight_workspace::{Control, Snapshot};

pub use self::expressions::expressions;

/// An offset, a role and a value.
type Row = (u32, &'static str, String);

/// Binds every body of each file that people wrote, and writes that file's rows. Nothing bound is
/// kept.
fn for_each_file(
    snapshot: &Snapshot,
    control: &Control,
    rows: impl Fn(FileId) -> Result<String, AnalysisError> + Sync,
) -> Result<Vec<String>, AnalysisError> {
    control.report("Binding every body");
    let mut files = Scope::everything(snapshot).files();
    files.retain(|&file| {
        let source = snapshot.source(file);
        let is_elsewhere =
            source.relative_path.split('/').any(|part| part == ".." || part == "obj");
        !is_elsewhere && source.origin.is_none() && !source.is_generated
    });
    let of_file = |file: FileId| {
        control.check()?;
        rows(file)
    };
    files.into_par_iter().map(of_file).collect()
}

/// What every name binds to: project, framework, file, line, column, role and id. One chunk of text
/// for each file.
pub fn bindings(snapshot: &Snapshot, control: &Control) -> Result<Vec<String>, AnalysisError> {
    for_each_file(snapshot, control, |file| {
        Ok(rows_text(snapshot, file, snapshot.semantics(control).oracle_rows(file)?))
    })
}

fn rows_text(snapshot: &Snapshot, file: FileId, rows: Vec<Row>) -> String {
    let tree = snapshot.outline(file);
    let project = snapshot.relative(&project_of(snapshot, file.compilation).path);
    let framework = dump_framework(snapshot.solution(), inputs_of(snapshot, file.compilation));
    let prefix = format!("{project}\t{framework}\t{}", snapshot.source(file).relative_path);
    let mut text = String::new();
    for (offset, role, value) in rows {
        let at = tree.line_index().line_column(offset);
        let _ = writeln!(text, "{prefix}\t{}\t{}\t{role}\t{value}", at.line, at.column);
    }
    text
}

/// Every name that is not bound: place, name, cause, the compiler's error number and framework.
pub fn unresolved(snapshot: &Snapshot, control: &Control) -> Result<Vec<String>, AnalysisError> {
    for_each_file(snapshot, control, |file| {
        let (model, tree) = (snapshot.model(), snapshot.outline(file));
        let mut uses: Vec<Use> = Vec::new();
        for site in model.bodies(file, tree) {
            uses.extend(snapshot.semantics(control).body(&site)?.uses(model));
        }
        uses.sort_by_key(|found| found.at);
        let (path, framework) = (
            &snapshot.source(file).relative_path,
            &inputs_of(snapshot, file.compilation).framework,
        );
        let row = |unresolved: Box<sharpsight_semantic::Unresolved>| {
            let at = snapshot.outline(file).line_index().line_column(unresolved.site.start);
            format!(
                "{path}:{}:{}\t{}\t{:?}\t{}\t{framework}\n",
                at.line,
                at.column,
                unresolved.name,
                unresolved.cause,
                unresolved.code().map_or(0, |code| code.0)
            )
        };
        Ok(uses.into_iter().filter_map(|found| found.target.err()).map(row).collect())
    })
}

/// Each `.cs` file outside `bin` and `obj`, and its count of syntax errors with no symbol defined.
pub fn syntax(files: &Vfs, folder: &Path) -> Result<Vec<String>, AnalysisError> {
    let failure = |message: String| AnalysisError::new(ErrorKind::FileNotFound, message);
    files.check_root(folder).map_err(|error| failure(error.to_string()))?;
    if !files.is_dir(folder) {
        return Err(failure(format!("{} is not a folder", folder.display())));
    }
    let mut paths: Vec<(String, PathBuf)> = Vec::new();
    let is_output = |folder: &Path| folder.ends_with("bin") || folder.ends_with("obj");
    files.walk(
        folder,
        |inner| !is_output(inner),
        |inner, name| {
            let file = inner.join(name);
            if name.ends_with(".cs") {
                paths.push((path::relative(folder, &file), file));
            }
        },
    );
    paths.sort();
    let row = |(relative, file): (String, PathBuf)| {
        let count = |text: sharpsight_vfs::Text| {
            sharpsight_syntax::parse(text.text, &ParseOptions::default()).errors().len()
        };
        // A file that cannot be read is one error, as it is to the compiler.
        format!("{relative}\t{}\n", files.read_source(&file).map_or(1, count))
    };
    Ok(paths.into_par_iter().map(row).collect())
}
