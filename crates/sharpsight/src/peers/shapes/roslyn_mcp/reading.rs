//! The calls that load a solution, and outline or read code.

use serde_json::{Value, json};
use sharpsight_navigation::{Contract, Declared};
use sharpsight_packages::ListedType;
use sharpsight_vfs::path;

use super::{files_below, folder, run_ours};
use crate::answer::{Entry, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::{files, inspect_file, inspect_package, parts};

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

/// Outlines a file, or each C# file below a folder.
pub fn skeleton(call: &Call) -> Result<Output, ToolError> {
    let Some(folder) = folder(call, call.arguments.text("file").unwrap_or_default())? else {
        return run_ours(call);
    };
    let mut paths = files_below(call, &folder);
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
            "get_class_skeleton lists the file's members.",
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

/// The public and protected members of the one compiled type that `fullTypeName` names.
pub fn compiled_skeleton(call: &Call) -> Result<Output, ToolError> {
    let name = call.arguments.text("typeFilter").unwrap_or_default();
    let is_generic = call.their_text("fullTypeName").map(|it| it.contains(['`', '<']));
    inspect_package::inspect(call, |types| {
        types.retain(|ty| ty.name == name || ty.name.ends_with(&format!(".{name}")));
        // Of `Converter` and `Converter<T>`, the spelling picks one.
        let is_meant = |ty: &ListedType| {
            let signature = ty.assembly.spell_type(ty.index);
            Some(signature.split(" : ").next().is_some_and(|it| it.contains('<'))) == is_generic
        };
        if types.iter().any(is_meant) {
            types.retain(is_meant);
        }
        if !types.is_empty() {
            return Ok(());
        }
        let message = format!("the assembly has no public type `{name}`");
        let hint = "explore_assembly lists the public types, and decompile_type reads any type.";
        Err(ToolError::new("symbol_not_found", message, hint))
    })
}
