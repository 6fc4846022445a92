//! `decompile`: the code of a compiled type or member.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sharpsight_dotnet::Ilspy;
use sharpsight_navigation::select;
use sharpsight_packages::{Form, Library, Request, decompile};

use super::jobs::Job;
use super::{files, inspect_package, libraries, parts};
use crate::answer::{Output, Report};
use crate::error::ToolError;
use crate::registry::{Argument, Kind, Tool, Writes, shared};
use crate::server::Call;

const DECOMPILER_TIMEOUT: Duration = Duration::from_secs(40);

pub const TOOL: Tool = Tool {
    name: "decompile",
    title: "Decompile",
    description: "The code of a compiled type or member, where grep has no source: the original \
                  if a PDB embeds it, else C# from ilspycmd, else IL. May download a package from \
                  the solution's feeds.",
    core: false,
    effects: inspect_package::EFFECTS,
    arguments: &[
        shared::SYMBOL,
        &[
            Argument {
                writes: Writes::IfAllowed,
                ..Argument::new(
                    "assembly",
                    Kind::Text,
                    "Exact name or path, if the solution does not use it",
                )
            },
            Argument::new("version", Kind::Text, "Default: the solution's").unlisted(),
            Argument::new("targetFramework", Kind::Text, "Default: the solution's").unlisted(),
        ],
        shared::ANSWER,
    ],
    fields: &[("assembly", "string"), ("form", "string"), ("lines", "array")],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let (written, named) =
        (call.arguments.text("symbol").unwrap_or_default(), call.arguments.text("assembly"));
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
            entity
                .assembly()
                .filter(|_| entity.location().is_none())
                .zip(entity.id())
                .ok_or_else(in_source)?
        }
        None => (named.unwrap_or_default().trim(), written.to_owned()),
    };
    let locator = libraries::locator(call, snapshot)?;
    let text = |name| call.arguments.text(name).map(str::trim);
    let request = Request {
        name,
        version: text("version"),
        framework: text("targetFramework"),
        needs_code: true,
    };
    let found = libraries::find(call, snapshot, &locator, request)?;
    let ilspy = Ilspy::find(locator.installation).map(Arc::new);
    let run_ilspy = |file: &Path, token, references: &[PathBuf]| {
        let (ilspy, file, references) = (ilspy.clone()?, file.to_owned(), references.to_vec());
        let job = Job::start(DECOMPILER_TIMEOUT, move |supervisor| {
            Ok(ilspy.decompile(&file, token, &references, supervisor))
        });
        job.finish(call.control).map_err(|error| error.message)?.clone()
    };
    let code = decompile(&locator, &found.library, &symbol, &run_ilspy)?;
    call.control.check()?;
    let (form, meaning) = match code.form {
        Form::Source => ("source", "original source, from its PDB"),
        Form::CSharp => ("csharp", "decompiled by ILSpy"),
        Form::Il => ("il", "declarations with IL"),
        Form::Declarations => {
            ("declarations", "declarations alone: only a reference assembly was found")
        }
    };
    let mut report = Report {
        head: vec![format!("{}: {meaning}", code.assembly)],
        lists: vec![parts::lines("lines", &code.lines)],
        ..Report::default()
    };
    report.set("assembly", code.assembly.as_str());
    report.set("form", form);
    report.notes.extend(code.obstacle.clone());
    let Library { runtime, other_runtimes, .. } = &found.library;
    report.notes.extend(
        runtime.as_ref().map(|own| format!("this is the code in runtimes/{own}, which runs here")),
    );
    if !other_runtimes.is_empty() {
        report.notes.push(format!(
            "other systems run other code, from runtimes/: {}",
            other_runtimes.join(", ")
        ));
    }
    report.set("notes", report.notes.clone());
    call.answer_without_solution(report, &files::version(code.lines.iter().map(String::as_str)))
}
