//! `get_diagnostics`: the errors of a file, a project or the solution.

use serde_json::json;
use sharpsight_check::{Diagnostic, Diagnostics, Severity, find_checked_file, quick_errors_in};
use sharpsight_navigation::Scope;

use super::{compiler, diagnostics, toolchain};
use crate::answer::{Output, Report};
use crate::error::ToolError;
use crate::registry::{Argument, Arguments, Effects, Kind, Tool, shared};
use crate::server::Call;

const QUICK_LIMITS: &str = "quick check of syntax, names, overloads, conversions and members; not \
                            checked: warnings, analyzers, flow, nullability and rarer errors";

pub const TOOL: Tool = Tool {
    name: "get_diagnostics",
    title: "Errors and warnings",
    description: "Compile errors of a file, a project or the solution, under the compiler's \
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
    let file = call
        .arguments
        .text("file")
        .map(|written| find_checked_file(&scope, written.trim()))
        .transpose()?;
    let mode = call.arguments.text("mode").unwrap_or("quick");
    let compiled = (mode != "quick" && !call.is_read_only())
        .then(|| compiler::check(call, &scope, file, mode == "auto"));
    let obstacle = match compiled {
        Some(Ok(found)) => {
            return call.answer(
                &opened,
                Report {
                    head: vec!["compiler, with analyzers".to_owned()],
                    ..report(call, "compiler", &found)
                },
            );
        }
        Some(Err(error)) if mode == "compiler" => return Err(error),
        Some(Err(error)) => {
            Some(error).filter(|error| !["sdk_not_found", "not_restored"].contains(&error.code))
        }
        None => None,
    };
    let found = quick_errors_in(&scope, file, call.control)?;
    let mut report = report(call, "quick", &found);
    report.notes.push(QUICK_LIMITS.to_owned());
    report.set("limits", QUICK_LIMITS);
    if let Some(error) = obstacle {
        report.notes.push(error.message.clone());
        report.set("compilerProblem", error.message);
    }
    call.answer(&opened, report)
}

/// What either mode found, narrowed by the call's arguments.
fn report<'a>(call: &Call, mode: &str, found: &'a Diagnostics) -> Report<'a> {
    let filters = filters(&call.arguments);
    let hider = |diagnostic: &Diagnostic| filters.iter().position(|(_, hides)| hides(diagnostic));
    let kept: Vec<_> =
        found.found.iter().filter(|diagnostic| hider(diagnostic).is_none()).collect();
    let count = |severity| {
        let is_counted =
            |d: &&&Diagnostic| d.severity == severity && call.filters.keeps(diagnostics::origin(d));
        kept.iter().filter(is_counted).count()
    };
    let are_errors = kept.iter().all(|diagnostic| diagnostic.severity == Severity::Error);
    let nouns = if are_errors { ("error", "errors") } else { ("diagnostic", "diagnostics") };
    let mut list = diagnostics::list("diagnostics", nouns, kept.iter().copied());
    for (position, (argument, _)) in filters.iter().enumerate() {
        list = list.after_hiding(
            argument,
            found.found.iter().filter(|d| hider(d) == Some(position)).count(),
        );
    }
    let mut report = Report { lists: vec![list], ..Report::default() };
    report.set("mode", mode);
    let [errors, warnings, infos] = [Severity::Error, Severity::Warning, Severity::Info].map(count);
    report.set("summary", json!({"errors": errors, "warnings": warnings, "infos": infos}));
    diagnostics::add_doubts(&mut report, found);
    report
}

type Hides<'a> = Box<dyn Fn(&Diagnostic) -> bool + 'a>;

fn filters(arguments: &Arguments) -> [(&'static str, Hides<'_>); 4] {
    let severity = |name| arguments.text(name).and_then(Severity::named);
    let only = severity("severity");
    let least = severity("minSeverity").or(only).unwrap_or(Severity::Warning);
    let codes = arguments.list("excludeDiagnosticCodes");
    let is_excluded = move |d: &Diagnostic| {
        codes
            .iter()
            .flat_map(|list| list.split(','))
            .any(|code| code.trim().eq_ignore_ascii_case(&d.code))
    };
    let omits_generated =
        arguments.given().get("includeGenerated").is_some_and(|value| value == false);
    [
        ("severity", Box::new(move |d| only.is_some_and(|only| d.severity != only))),
        ("minSeverity", Box::new(move |d| d.severity < least)),
        ("excludeDiagnosticCodes", Box::new(is_excluded)),
        ("includeGenerated", Box::new(move |d| omits_generated && d.is_generated)),
    ]
}
