//! The calls that load, outline, read and search files.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sharpsight_navigation::{Contract, Declared};
use sharpsight_vfs::path;

use super::run_ours;
use crate::answer::{Entry, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::{files, inspect_file, parts, search_source};

/// A batch of `get_source_text` holds no more.
const MAX_OVERLOADS: usize = 20;

/// MSBuild's properties are fixed when the server starts, so the answer names those that were
/// given in vain.
pub fn load(call: &Call) -> Result<Output, ToolError> {
    let mut output = run_ours(call)?;
    let is_usual = |it: &str| it.replace(' ', "").eq_ignore_ascii_case("AnyCPU");
    if let Some(platform) = call.their_text("platform").filter(|it| !is_usual(it)) {
        output.text += &format!(
            "\n`platform` had no effect: start the server with --property Platform={platform}"
        );
    }
    if call.their_text("buildArgs").is_some() {
        output.text += "\n`buildArgs` had no effect: start the server with --property NAME=VALUE";
    }
    Ok(output)
}

/// The folder that a call names, if it is one.
fn folder(call: &Call, written: &str) -> Result<Option<PathBuf>, ToolError> {
    let (workspaces, solution) = (call.workspaces(), call.arguments.text("solution"));
    let disk = workspaces.files().fresh();
    let (_, readings) = workspaces.candidate_paths(solution, written.trim(), call.control)?;
    let found = readings.iter().find_map(|reading| disk.find(reading));
    let Some(folder) = found.filter(|it| disk.is_dir(it)) else { return Ok(None) };
    workspaces.check_inside(solution, &folder, call.control)?;
    Ok(Some(folder))
}

/// Outlines a file, or each C# file below a folder.
pub fn skeleton(call: &Call) -> Result<Output, ToolError> {
    let Some(folder) = folder(call, call.arguments.text("file").unwrap_or_default())? else {
        return run_ours(call);
    };
    let mut paths = Vec::new();
    let is_source = |inner: &Path| {
        let name = inner.file_name().unwrap_or_default().to_string_lossy();
        !matches!(&*name, "bin" | "obj" | "node_modules") && !name.starts_with('.')
    };
    call.workspaces()
        .files()
        .fresh()
        .walk(&folder, is_source, |at, name| paths.push(at.join(name)));
    paths.retain(|file| path::has_extension(file, "cs"));

    let (mut outlines, mut gaps) = (Vec::new(), Vec::new());
    for file in &paths {
        call.control.check()?;
        match inspect_file::read(call, &path::to_slashes(file)) {
            Ok(outline) => outlines.push(outline),
            Err(error) => gaps.push(error.message),
        }
    }
    let mut entries = Vec::new();
    for (file, contract) in &outlines {
        if !contract.syntax_errors.is_empty() || !contract.inactive_lines.is_empty() {
            gaps.push(format!("{} has a syntax error or an inactive #if", file.name));
        }
        entries.extend(contract.declarations.iter().map(|declared| {
            Entry::new(Origin { file: &file.name, ..Origin::default() }, move || {
                let row = inspect_file::row(declared);
                let json = parts::joined(json!({"file": file.name}), row.json);
                Row { headings: vec![file.name.clone()], text: row.text, json }
            })
        }));
    }
    let list = List::new("declarations", ("declaration", "declarations"), entries.into_iter());
    let mut report = Report { lists: vec![list.counting_files()], ..Report::default() };
    parts::add_gaps(&mut report, &gaps);
    call.answer_from_files(report, &files::version(outlines.iter().map(|(file, _)| &*file.text)))
}

/// Gives every overload of a method of one file, which no project need hold.
pub fn method_body(call: &Call) -> Result<Output, ToolError> {
    let (Some(written), Some(name)) = (call.their_text("filePath"), call.their_text("methodName"))
    else {
        return run_ours(call);
    };
    // A list of parameters picks one overload, which takes the binder.
    if name.contains('(') {
        return run_ours(call);
    }
    let (file, contract) = inspect_file::read(call, written)?;
    let overloads = members_named(&contract, call.their_text("className"), name);
    if overloads.is_empty() {
        let symbol = call.arguments.text("symbol").unwrap_or(name);
        let message = format!("{} does not declare `{symbol}`", file.name);
        return Err(ToolError::new(
            "symbol_not_found",
            message,
            "get_class_skeleton lists what it does.",
        ));
    }
    let path = path::to_slashes(&file.path);
    let range =
        |it: &&Declared| json!({"file": path, "startLine": it.start_line, "endLine": it.end_line});
    let requests: Value = match overloads[..] {
        [first, .., last] if overloads.len() > MAX_OVERLOADS => {
            json!([{"file": path, "startLine": first.start_line, "endLine": last.end_line}])
        }
        _ => overloads.iter().map(range).collect(),
    };
    run_ours(&call.without_arguments(&["symbol"])?.with_argument("requests", requests)?)
}

/// The members of a name, in any type or in the types whose simple name `class` ends with.
fn members_named<'c>(contract: &'c Contract, class: Option<&str>, name: &str) -> Vec<&'c Declared> {
    fn simple(name: &str) -> &str {
        let name = name.split(['<', '`']).next().unwrap_or(name);
        name.rsplit(['.', '+']).next().unwrap_or(name)
    }
    let mut around: Vec<&str> = Vec::new();
    let mut found = Vec::new();
    for declared in contract.declarations.iter().filter(|it| it.kind != "namespace") {
        around.truncate(declared.depth);
        let is_in_class =
            around.last().is_some_and(|owner| class.is_none_or(|class| simple(class) == *owner));
        if is_in_class && simple(&declared.name) == simple(name) {
            found.push(declared);
        }
        around.push(simple(&declared.name));
    }
    found
}

/// `directoryPath` is a folder, and `includeExtensions` a list such as `.cs,.json`, or `*`.
pub fn search(call: &Call) -> Result<Output, ToolError> {
    let mut narrowed = call.without_arguments(&[])?;
    let mut inside = None;
    if let Some(written) = call.their_text("directoryPath") {
        let hint = "Give a folder, in full or from that of the solution.";
        let missing = || ToolError::new("file_not_found", format!("{written} is no folder"), hint);
        inside = Some(folder(call, written)?.ok_or_else(missing)?);
        narrowed = narrowed.without_arguments(&["fileFilter"])?;
    }
    let listed = call.their_text("includeExtensions").unwrap_or_default().split([',', ';', ' ']);
    let extensions: Vec<_> =
        listed.map(|it| it.trim_start_matches(['*', '.'])).filter(|it| !it.is_empty()).collect();
    let base = call.open()?.snapshot.solution().directory.clone();
    let is_wanted = |file: &str| {
        let file = path::join(&base, file);
        inside.as_ref().is_none_or(|folder| file.starts_with(folder))
            && (extensions.is_empty() || extensions.iter().any(|it| path::has_extension(&file, it)))
    };
    // A later page must be of the same files.
    let theirs = ["directoryPath", "includeExtensions"];
    for (name, value) in theirs.into_iter().filter_map(|it| Some((it, call.their_text(it)?))) {
        narrowed = narrowed.with_argument(name, value)?;
    }
    search_source::search_files(&narrowed, is_wanted)
}
