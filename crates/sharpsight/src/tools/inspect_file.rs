//! `inspect_file`: a file's contract, with line ranges.

use serde_json::{Value, json};
use sharpsight_navigation::{Contract, Declared};
use sharpsight_vfs::path;

use super::files::{self, TextFile};
use super::parts;
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMED_RANGES: usize = 8;
const MAX_NAMED_ERRORS: usize = 3;
/// Only a constant's value is likely to be longer.
const MAX_FIELD_BYTES: usize = 160;

pub const TOOL: Tool = Tool {
    name: "inspect_file",
    title: "Outline a file",
    description: "A C# file's types and signatures with line ranges. Far shorter than reading or \
                  grepping it.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("file", Kind::Place, "Path").required(),
            Argument::switch("includeNonPublic", "Add private and internal members"),
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("file", "string"),
        ("totalLines", "integer"),
        ("total", "integer"),
        ("complete", "boolean"),
        ("declarations", "array"),
    ],
    run,
};

/// A C# file and its contract. The solution is loaded only for the symbols of an `#if`.
pub fn read(call: &Call, written: &str) -> Result<(TextFile, Contract), ToolError> {
    let file = files::read(call, written)?;
    if !["cs", "csx"].iter().any(|extension| path::has_extension(&file.path, extension)) {
        let message = format!("{} is not a C# file", file.name);
        return Err(ToolError::new(
            "not_a_cs_file",
            message,
            "get_source_text reads any text file.",
        ));
    }
    let mut contract = Contract::of_text(file.text.clone());
    if contract.is_conditional
        && let Ok(opened) = call.open()
        && let Some(compiled) =
            Contract::in_solution(&opened.snapshot, &path::to_slashes(&file.path))
    {
        contract = compiled;
    }
    Ok((file, contract))
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let (file, contract) = read(call, call.arguments.text("file").unwrap_or_default())?;
    let length = counted(contract.line_count as usize, ("line", "lines"));
    let mut report = Report { head: vec![format!("{}  {length}", file.name)], ..Report::default() };
    report.set("file", file.name.as_str());
    report.set("totalLines", contract.line_count);
    report.set("usings", contract.usings.clone());
    add_doubts(&mut report, &contract);
    let everything = call.arguments.switch("includeNonPublic");
    let shown: Vec<_> =
        contract.declarations.iter().filter(|declared| everything || declared.is_exposed).collect();
    let entries =
        shown.iter().map(|&declared| Entry::new(Origin::default(), move || row(declared)));
    let list = List::new("declarations", ("declaration", "declarations"), entries)
        .after_hiding("includeNonPublic", contract.declarations.len() - shown.len());
    report.lists.push(list);
    call.answer_from_files(report, &files::version([&*file.text]))
}

fn range(start: u32, end: u32) -> String {
    if start == end { start.to_string() } else { format!("{start}-{end}") }
}

/// Names the lines whose declarations may be missing.
fn add_doubts(report: &mut Report, contract: &Contract) {
    let (inactive, errors) = (&contract.inactive_lines, &contract.syntax_errors);
    report.complete = Some(inactive.is_empty() && errors.is_empty());
    if !inactive.is_empty() {
        let ranges: Vec<_> = inactive.iter().map(|&(start, end)| range(start, end)).collect();
        report.notes.push(format!(
            "inactive #if, not listed: lines {}",
            parts::some_of(&ranges, MAX_NAMED_RANGES)
        ));
        let json = |(start, end): &(u32, u32)| json!({"startLine": start, "endLine": end});
        report.set("inactive", inactive.iter().take(MAX_NAMED_RANGES).map(json).collect::<Value>());
    }
    if !errors.is_empty() {
        let lines: Vec<_> =
            errors.iter().map(|(line, message)| format!("line {line}: {message}")).collect();
        report.notes.push(format!("syntax errors: {}", parts::some_of(&lines, MAX_NAMED_ERRORS)));
        let json = |(line, message): &(u32, String)| json!({"line": line, "message": message});
        report
            .set("parseErrors", errors.iter().take(MAX_NAMED_ERRORS).map(json).collect::<Value>());
    }
}

pub fn row(declared: &Declared) -> Row {
    let signature = clip(
        &declared.signature,
        if declared.kind == "field" { MAX_FIELD_BYTES } else { usize::MAX },
    );
    let lines = range(declared.start_line, declared.end_line);
    Row {
        headings: Vec::new(),
        text: format!("{}{lines} {signature}", "  ".repeat(declared.depth)),
        json: parts::sparse(json!({
            "kind": declared.kind,
            "name": declared.name,
            "signature": signature,
            "attributes": declared.attributes,
            "depth": declared.depth,
            "startLine": declared.start_line,
            "endLine": declared.end_line,
        })),
    }
}
