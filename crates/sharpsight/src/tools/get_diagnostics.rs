//! `get_diagnostics`: the errors and warnings of a file, a project or the solution.

use serde_json::json;
use sharpsight_check::{Diagnostic, Diagnostics, Severity, find_checked_file, quick_check};
use sharpsight_navigation::Scope;

use super::compiler::{self, Need};
use super::{diagnostics, toolchain};
use crate::answer::{List, Output, Report};
use crate::error::ToolError;
use crate::registry::{Argument, Arguments, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "get_diagnostics",
    title: "Errors and warnings",
    description: "Errors and warnings of a file, a project or the solution, under the compiler's \
                  codes, with the using that would fix an unknown name. Run it after an edit, in \
                  place of grep over a build log. The default mode, quick, runs nothing and \
                  reports only what is certain; the others run the repository's code, which may \
                  use the network.",
    core: true,
    effects: Effects { idempotent: true, ..toolchain::EFFECTS },
    arguments: &[
        &[
            Argument::new("file", Kind::Place, "Only this file"),
            Argument::new(
                "mode",
                Kind::OneOf(&["quick", "compiler", "auto"]),
                "auto: compiler if restored",
            )
            .writes_when("compiler"),
            Argument::new("minSeverity", Kind::OneOf(&Severity::NAMES), "Default warning"),
            Argument::new("severity", Kind::OneOf(&Severity::NAMES), "Only this severity")
                .unlisted(),
            Argument::new(
                "excludeDiagnosticCodes",
                Kind::Places,
                "Codes to leave out, such as CS1591",
            )
            .unlisted(),
            Argument::new(
                "includeGenerated",
                Kind::Switch { default: true },
                "List those in generated files",
            )
            .unlisted(),
        ],
        shared::SCOPE,
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[
        ("mode", "string"),
        ("summary", "object"),
        ("total", "integer"),
        ("diagnostics", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let scope = Scope::of_project(&opened.snapshot, call.arguments.text("project"))?;
    let file = match call.arguments.text("file") {
        Some(written) => Some(find_checked_file(&scope, written.trim())?),
        None => None,
    };
    let only = file.as_ref().map(std::slice::from_ref);
    let mut compiler_problem = None;
    if let Some(need) = need_of_compiler(call) {
        match compiler::check(call, &scope, file, need) {
            Ok(mut found) => {
                if need == Need::Preferred {
                    add_hidden_errors(&mut found, || quick_check(&scope, only, call.control))?;
                }
                drop_unwanted_rules(call, &mut found);
                let mut report = report(call, "compiler", &found);
                report.head.push("compiler, with analyzers".to_owned());
                return call.answer(&opened, report);
            }
            Err(error) if need == Need::Required => return Err(error),
            // Mode `auto` is meant for these two cases, so they need no note.
            Err(error) if matches!(error.code, "sdk_not_found" | "not_restored") => {}
            Err(error) => compiler_problem = Some(error.message),
        }
    }

    let mut found = quick_check(&scope, only, call.control)?;
    drop_unwanted_rules(call, &mut found);
    let mut report = report(call, "quick", &found);
    let limits = sharpsight_check::not_run(&scope, only);
    report.notes.extend(limits.clone());
    report.set("limits", limits.unwrap_or_default());
    if let Some(problem) = compiler_problem {
        report.notes.push(problem.clone());
        report.set("compilerProblem", problem);
    }
    call.answer(&opened, report)
}

/// The compiler skips a project whose dependency has an error. The quick check does not, so its
/// errors are added for the projects that the compiler said nothing of.
fn add_hidden_errors<E>(
    found: &mut Diagnostics,
    quick: impl FnOnce() -> Result<Diagnostics, E>,
) -> Result<(), E> {
    if found.unchecked.is_empty() || found.found.iter().all(|it| it.severity != Severity::Error) {
        return Ok(());
    }
    let mut hidden = quick()?.found;
    hidden.retain(|it| {
        it.severity == Severity::Error && found.found.iter().all(|told| told.project != it.project)
    });
    found.found.extend(hidden);
    found.found.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    Ok(())
}

/// With mcpRoslyn's `includeAnalyzers` off, only what the compilers and the build say is kept.
fn drop_unwanted_rules(call: &Call, found: &mut Diagnostics) {
    const OF_THE_BUILD: [&str; 5] = ["CS", "RZ", "MSB", "NU", "NETSDK"];
    if !call.is_on("includeAnalyzers") {
        found.found.retain(|it| OF_THE_BUILD.contains(&it.code.trim_end_matches(char::is_numeric)));
    }
}

/// Gives `None` if the compiler is not to run.
fn need_of_compiler(call: &Call) -> Option<Need> {
    if call.is_read_only() {
        return None;
    }
    match call.arguments.text("mode")? {
        "compiler" => Some(Need::Required),
        "auto" => Some(Need::Preferred),
        _ => None,
    }
}

/// What either mode found, narrowed by the call's arguments.
fn report<'a>(call: &Call, mode: &str, found: &'a Diagnostics) -> Report<'a> {
    let narrowing = Narrowing::of(&call.arguments);
    let hidden_by = |argument: Option<&'static str>| {
        let narrowing = &narrowing;
        found.found.iter().filter(move |diagnostic| narrowing.hider(diagnostic) == argument)
    };
    let kept: Vec<_> = hidden_by(None).collect();
    let count = |severity| {
        let shown = kept.iter().filter(|it| call.filters.keeps(diagnostics::origin(it)));
        shown.filter(|it| it.severity == severity).count()
    };
    let entries = diagnostics::entries(kept.iter().copied(), call);
    let mut list = List::new("diagnostics", ("diagnostic", "diagnostics"), entries)
        .counted_as(diagnostics::tally(count))
        .counting_files();
    for argument in Narrowing::ARGUMENTS {
        list = list.after_hiding(argument, hidden_by(Some(argument)).count());
    }

    let summary = json!({
        "errors": count(Severity::Error),
        "warnings": count(Severity::Warning),
        "infos": count(Severity::Info),
    });
    let mut report = Report { lists: vec![list], ..Report::default() };
    report.set("mode", mode);
    report.set("summary", summary);
    diagnostics::add_doubts(&mut report, found);
    report
}

/// The tool's own arguments that keep diagnostics out of the answer.
struct Narrowing<'a> {
    only: Option<Severity>,
    least: Severity,
    excluded_codes: Vec<&'a str>,
    omits_generated: bool,
}

impl<'a> Narrowing<'a> {
    const ARGUMENTS: [&'static str; 4] =
        ["severity", "minSeverity", "excludeDiagnosticCodes", "includeGenerated"];

    fn of(arguments: &'a Arguments) -> Self {
        let severity = |name| arguments.text(name).and_then(Severity::named);
        let only = severity("severity");
        let code_lists = arguments.list("excludeDiagnosticCodes").into_iter();
        Self {
            only,
            least: severity("minSeverity").or(only).unwrap_or(Severity::Warning),
            excluded_codes: code_lists.flat_map(|list| list.split(',')).map(str::trim).collect(),
            omits_generated: !arguments.switch("includeGenerated"),
        }
    }

    /// The first of [`Self::ARGUMENTS`] that hides a diagnostic.
    fn hider(&self, diagnostic: &Diagnostic) -> Option<&'static str> {
        if self.only.is_some_and(|only| diagnostic.severity != only) {
            Some("severity")
        } else if diagnostic.severity < self.least {
            Some("minSeverity")
        } else if self.excluded_codes.iter().any(|it| it.eq_ignore_ascii_case(&diagnostic.code)) {
            Some("excludeDiagnosticCodes")
        } else if self.omits_generated && diagnostic.is_generated {
            Some("includeGenerated")
        } else {
            None
        }
    }
}
