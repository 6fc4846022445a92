//! `decompile`: the code of a compiled type or member.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sharpsight_dotnet::Ilspy;
use sharpsight_packages::{Decompiled, Form, Library, Request, decompile};
use sharpsight_workspace::Opened;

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

/// What a call asks to see.
struct Wanted {
    /// The solution, which a call that names the assembly does not need.
    opened: Option<Opened>,
    assembly: String,
    symbol: String,
}

impl Wanted {
    fn of(call: &Call) -> Result<Self, ToolError> {
        if let Some(assembly) = call.arguments.text("assembly") {
            return Ok(Self {
                opened: libraries::open(call)?,
                assembly: assembly.trim().to_owned(),
                symbol: call.arguments.text("symbol").unwrap_or_default().to_owned(),
            });
        }
        let opened = call.open()?;
        let entity = parts::selected(call, &opened)?;
        let (None, Some(assembly), Some(symbol)) =
            (entity.location(), entity.assembly(), entity.id())
        else {
            let message = format!("{} is not compiled code", entity.short_name());
            let hint = "Read it with get_source_text.";
            return Err(ToolError::new("wrong_symbol_kind", message, hint));
        };
        Ok(Self { assembly: assembly.to_owned(), symbol, opened: Some(opened) })
    }
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let wanted = Wanted::of(call)?;
    let snapshot = wanted.opened.as_ref().map(|opened| &*opened.snapshot);
    let locator = libraries::locator(call, snapshot)?;
    let text = |name| call.arguments.text(name).map(str::trim);
    let request = Request {
        name: &wanted.assembly,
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
    let code = decompile(&locator, &found.library, &wanted.symbol, &run_ilspy)?;
    // A decompiler that was cancelled counts as one that failed, and leaves IL.
    call.control.check()?;
    let version = files::version(code.lines.iter().map(String::as_str));
    call.answer_without_solution(describe(&found.library, &code), &version)
}

fn describe<'a>(library: &Library, code: &'a Decompiled) -> Report<'a> {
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
    if let Some(runtime) = &library.runtime {
        report.notes.push(format!("this is the code in runtimes/{runtime}, which runs here"));
    }
    if !library.other_runtimes.is_empty() {
        let others = library.other_runtimes.join(", ");
        report.notes.push(format!("other systems run other code, from runtimes/: {others}"));
    }
    report.set("notes", report.notes.clone());
    report
}
