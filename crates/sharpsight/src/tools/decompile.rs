//! `decompile`: the code of a compiled type or member.

use sharpsight_analysis::select;
use sharpsight_packages::{Form, Request, decompile};

use super::{files, inspect_package, libraries, parts};
use crate::answer::{Output, Report};
use crate::error::ToolError;
use crate::registry::{Argument, Kind, Tool, Writes, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "decompile",
    title: "Decompile",
    description: "The code of a compiled type or member, where grep has no source: the original if a PDB embeds it, else C# declarations with IL. \
        May download a package from the solution's feeds.",
    core: false,
    effects: inspect_package::EFFECTS,
    arguments: &[
        shared::SYMBOL,
        &[Argument {
            writes: Writes::IfAllowed,
            ..Argument::new("assembly", Kind::Text, "Exact name or path, if the solution does not use it")
        }],
        shared::ANSWER,
    ],
    fields: &[("assembly", "string"), ("form", "string"), ("lines", "array")],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let (written, named) = (call.arguments.text("symbol").unwrap_or_default(), call.arguments.text("assembly"));
    let opened = if named.is_some() { libraries::open(call)? } else { Some(call.open()?) };
    let snapshot = opened.as_ref().map(|it| &*it.snapshot);
    let (name, symbol) = match snapshot.filter(|_| named.is_none()) {
        Some(snapshot) => {
            let entity = select(snapshot, written, call.arguments.text("project"), call.control)?;
            let in_source = || {
                ToolError::new(
                    "wrong_symbol_kind",
                    format!("{} is not compiled code", entity.short_name()),
                    "Read it with get_source_text.",
                )
            };
            entity.assembly().filter(|_| entity.location().is_none()).zip(entity.id()).ok_or_else(in_source)?
        }
        None => (named.unwrap_or_default().trim(), written.to_owned()),
    };
    let locator = libraries::locator(call, snapshot)?;
    let library = libraries::find(call, snapshot, &locator, Request { name, needs_code: true, ..Request::default() })?;
    let code = decompile(&locator, &library, &symbol)?;
    let (form, meaning) = match code.form {
        Form::Source => ("source", "original source, from its PDB"),
        Form::Il => ("il", "declarations with IL; no PDB embeds its source"),
        Form::Declarations => ("declarations", "declarations alone: only a reference assembly was found"),
    };
    let mut report = Report {
        head: vec![format!("{}: {meaning}", code.assembly)],
        lists: vec![parts::lines("lines", &code.lines)],
        ..Report::default()
    };
    report.set("assembly", code.assembly.as_str());
    report.set("form", form);
    call.answer_without_solution(report, &files::version(code.lines.iter().map(String::as_str)))
}
