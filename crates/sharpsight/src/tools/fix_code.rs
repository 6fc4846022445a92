//! `fix_code`: usings and missing members natively, or analyzers' fixes by `dotnet format`.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::json;
use sharpsight_check::{Change, changes_between, find_checked_file};
use sharpsight_dotnet::{FormatChange, FormatRequest, Sdk, format};
use sharpsight_edit::refactor::fix_code::{Request, has_fix, plan};
use sharpsight_navigation::Scope;
use sharpsight_project::CompilationId;
use sharpsight_workspace::{Snapshot, write};

use super::compiler::{self, Need};
use super::jobs::Job;
use super::{diagnostics, refactoring, toolchain};
use crate::answer::{Entry, List, Origin, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "fix_code",
    title: "Fix usings and members",
    description: "Adds missing usings and members and removes unused usings, which grep cannot tell. \
                  Mode compiler is dotnet format, and runs the repository's code.",
    core: false,
    effects: Effects { open_world: true, ..Effects::EDITS },
    arguments: &[
        &[
            Argument::new("file", Kind::Place, ""),
            Argument::new("codes", Kind::Places, ""),
            Argument::new("mode", Kind::OneOf(&["quick", "compiler"]), "").writes_when("compiler"),
            Argument::switch("applyEdits", "").writes(),
            Argument::switch("acceptRisks", "").unlisted(),
        ],
        shared::SCOPE,
        shared::ANSWER,
    ],
    fields: refactoring::FIELDS,
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let (file, project) = (call.arguments.text("file"), call.arguments.text("project"));
    if file.or(project).is_none() {
        return Err(ToolError::new(
            "missing_argument",
            "fix_code needs `file` or `project`",
            "project_overview lists the projects.",
        ));
    }
    let codes: Vec<_> = call
        .arguments
        .list("codes")
        .into_iter()
        .flat_map(|it| it.split(','))
        .map(str::trim)
        .collect();
    if let Some(odd) = codes
        .iter()
        .find(|it| it.is_empty() || !it.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    {
        return Err(ToolError::invalid_argument(
            format!("`{odd}` is not a diagnostic's code"),
            "Give codes such as CS0246 or IDE0005.",
        ));
    }
    let request = Request { file, project, codes: &codes };
    if call.arguments.text("mode") == Some("compiler") {
        return run_formatter(call, request);
    }
    if let Some(code) = codes.iter().find(|code| !has_fix(code)) {
        let hint = "Use mode compiler. Mode quick fixes CS0246, CS0103, CS1061, IDE0005, CS0535 and CS0534.";
        return Err(ToolError::invalid_argument(format!("{code} has no fix in mode quick"), hint));
    }
    refactoring::run(call, |snapshot, control| plan(snapshot, request, control))
}

/// The SDK writes the files itself, so its changes are checked afterwards, and not before.
fn run_formatter(call: &Call, request: Request) -> Result<Output, ToolError> {
    let writes = call.arguments.switch("applyEdits");
    let _turn = writes.then(write::take_turn);
    let opened = call.open()?;
    let before = &*opened.snapshot;
    let sdk = Sdk::of(before.solution())?;
    let formatting = format_request(before, request, writes)?;
    let timeout = Duration::from_secs(toolchain::USUAL_TIMEOUT_SECONDS);
    let job = Job::start(timeout, move |supervisor| format(&sdk, &formatting, supervisor));
    let found = job.finish(call.control).inspect_err(|_| job.supervisor.cancel())?;

    let files: BTreeSet<_> = found.iter().map(|it| before.relative(&it.file)).collect();
    let count = counted(files.len(), ("file", "files"));
    let head = match (files.is_empty(), writes) {
        (true, _) => "dotnet format: nothing to change".to_owned(),
        (false, true) => format!("dotnet format: {count} written"),
        (false, false) => format!("dotnet format would change {count}, not written"),
    };
    let changes = if writes && !files.is_empty() {
        Some(changes_between(before, &call.open()?.snapshot, Change::Edit, call.control)?)
    } else {
        None
    };
    let mut report = Report { head: vec![head], ..Report::default() };
    report.set("applied", changes.is_some());
    report.set("files", Vec::from_iter(files));
    report.lists.push(change_list(before, found));
    let Some(changes) = &changes else { return call.answer(&opened, report) };
    diagnostics::add_balance(&mut report, changes);
    report.notes.extend(
        changes
            .errors
            .found
            .iter()
            .map(|it| format!("{}:{} {} {}", it.file, it.line, it.code, it.message)),
    );
    diagnostics::add_side_effects(&mut report, changes, call);
    call.answer_once(&opened, report)
}

fn format_request(
    snapshot: &Snapshot,
    request: Request,
    writes: bool,
) -> Result<FormatRequest, ToolError> {
    let (scope, solution) = (Scope::of_project(snapshot, request.project)?, snapshot.solution());
    let only = request.file.map(|written| find_checked_file(&scope, written.trim())).transpose()?;
    let mut compilations = scope.compilations();
    compilations.retain(|id| only.is_none_or(|file| file.compilations.contains(id)));
    let mut targets = BTreeSet::new();
    for id in compilations.iter().map(|id| CompilationId(id.0 as usize)) {
        compiler::check_restored(solution, id, Need::Required)?;
        targets.insert(solution.project(solution.compilation(id).project).path.clone());
    }
    let compiled = snapshot.files().iter().filter(|it| {
        it.is_written_csharp() && it.compilations.iter().any(|id| compilations.contains(id))
    });
    Ok(FormatRequest {
        targets: Vec::from_iter(targets),
        only: only.map(|file| file.path.clone()),
        excluded: compiled
            .map(|it| it.path.clone())
            .filter(|path| snapshot.fence().check(path).is_err())
            .collect(),
        codes: request.codes.iter().map(|code| code.to_uppercase()).collect(),
        properties: toolchain::properties(snapshot),
        writes,
    })
}

/// One row for each code in each file, with its lines.
fn change_list<'a>(snapshot: &Snapshot, changes: &[FormatChange]) -> List<'a> {
    let mut sorted: Vec<_> = changes.iter().collect();
    sorted.sort_by_key(|it| (&it.file, &it.code, it.line));
    let entry = |group: &[&FormatChange]| {
        let (file, code) = (snapshot.relative(&group[0].file), group[0].code.clone());
        let message = group[0]
            .description
            .split(". ")
            .next()
            .unwrap_or_default()
            .trim_end_matches('.')
            .to_owned();
        let lines: BTreeSet<_> = group.iter().map(|it| it.line).collect();
        Entry::new(Origin::default(), move || Row {
            headings: vec![file.clone()],
            text: format!(
                "{} {code} {message}",
                lines.iter().map(u64::to_string).collect::<Vec<_>>().join(",")
            ),
            json: json!({"file": file, "code": code, "message": message, "lines": lines}),
        })
    };
    let entries: Vec<_> =
        sorted.chunk_by(|a, b| (&a.file, &a.code) == (&b.file, &b.code)).map(entry).collect();
    List::new("fixes", ("fix", "fixes"), entries.into_iter())
}
