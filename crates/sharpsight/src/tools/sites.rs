//! How the binding of an expression reads in `get_symbol_detail`.

use serde_json::{Value as Json, json};
use sharpsight_navigation::Entity;
use sharpsight_navigation::site::{Argument, Failure, Site, Value};

use super::parts;
use crate::answer::{Report, clip};

const MAX_TEXT_BYTES: usize = 80;
const MAX_ARGUMENTS: usize = 16;
const MAX_CANDIDATES: usize = 8;
const MAX_FAILURES: usize = 4;

pub fn describe(report: &mut Report, site: &Site) {
    // The project and framework matter only if another one binds it differently.
    let context =
        if site.elsewhere.is_empty() { String::new() } else { format!(" in {}", site.context) };
    report.notes.push(format!("at {}{context}: {}", site.location, value_text(&site.value)));
    report.notes.extend(target_line(site));
    let failures: Vec<_> = site.failure.iter().chain(&site.inner_failures).collect();
    note_arguments(report, &site.arguments);
    note_failures(report, &failures);
    for other in &site.elsewhere {
        let meaning = other.target.as_ref().map_or("unresolved", |target| &target.signature);
        report.notes.push(format!("in {}: {meaning}", other.context));
    }

    let elsewhere: Vec<_> = site.elsewhere.iter().map(binding_json).collect();
    let arguments = site.arguments.iter().take(MAX_ARGUMENTS).map(argument_json);
    let diagnostics = failures.into_iter().take(MAX_FAILURES).map(failure_json);
    report.set("binding", parts::joined(binding_json(site), json!({"elsewhere": elsewhere})));
    report.set("semantics", value_json(&site.value));
    report.set("arguments", arguments.collect::<Json>());
    report.set("diagnostics", diagnostics.collect::<Json>());
}

/// Says how a generic or extension method is called, which its declaration does not show.
fn target_line(site: &Site) -> Option<String> {
    let target = site.target.as_ref()?;
    let mut marks = Vec::new();
    if target.is_reduced_extension {
        marks.push("as an extension".to_owned());
    }
    marks.extend(target.type_arguments.iter().map(|(name, ty)| format!("{name} = {ty}")));
    if marks.is_empty() {
        return None;
    }
    Some(format!("  binds {}  {}", target.signature, marks.join(", ")))
}

fn note_arguments(report: &mut Report, arguments: &[Argument]) {
    report.notes.extend(arguments.iter().take(MAX_ARGUMENTS).map(argument_line));
    if arguments.len() > MAX_ARGUMENTS {
        let more = arguments.len() - MAX_ARGUMENTS;
        report.notes.push(format!("  and {more} more arguments"));
        report.set("argumentsOmitted", more);
    }
}

fn note_failures(report: &mut Report, failures: &[&Failure]) {
    for failure in failures.iter().take(MAX_FAILURES) {
        report.notes.push(failure_line(failure));
        for name in candidate_names(failure) {
            report.notes.push(format!("  candidate {name}"));
        }
        if failure.candidates.len() > MAX_CANDIDATES {
            let more = failure.candidates.len() - MAX_CANDIDATES;
            report.notes.push(format!("  and {more} more candidates"));
        }
    }
    if failures.len() > MAX_FAILURES {
        let more = failures.len() - MAX_FAILURES;
        report.notes.push(format!("and {more} more names in it are unresolved"));
        report.set("diagnosticsOmitted", more);
    }
}

/// `count  int -> long (numeric)  local of line 12`
fn value_text(value: &Value) -> String {
    let mut columns = vec![clip(&value.text, MAX_TEXT_BYTES).into_owned()];
    match &value.converted_type {
        Some(converted) if value.converted_type != value.ty => {
            let own = value.ty.as_deref().unwrap_or("no type");
            let kind = value.conversion.map(|kind| format!(" ({kind})")).unwrap_or_default();
            columns.push(format!("{own} -> {converted}{kind}"));
        }
        _ => columns.extend(value.ty.clone()),
    }
    if let Some(state) = value.null_state
        && (state == "maybe-null" || value.annotation.is_some())
    {
        columns.push(state.to_owned());
    }
    if let Some(constant) = value.constant.as_ref().map(Json::to_string)
        && constant != value.text
    {
        columns.push(format!("= {}", clip(&constant, MAX_TEXT_BYTES)));
    }
    if let Some((variable, _)) = &value.variable
        && let Some(declared) = variable.location()
    {
        columns.push(format!("{} of line {}", variable.kind(), declared.line));
    }
    columns.join(parts::GAP)
}

fn argument_line(argument: &Argument) -> String {
    let name = argument.parameter.as_ref().map_or("argument", |(name, _)| name);
    let passing =
        if argument.passing.is_empty() { String::new() } else { format!("{} ", argument.passing) };
    match argument.kind {
        "default" => format!("  {name}: not given"),
        "explicit" => format!("  {name}: {passing}{}", value_text(&argument.value)),
        kind => format!("  {name} ({kind}): {passing}{}", value_text(&argument.value)),
    }
}

fn failure_line(failure: &Failure) -> String {
    let (_, cause, fix) = failure.cause.describe();
    let at = failure.location;
    let code = failure.code.as_ref().map(|code| format!(" ({code})")).unwrap_or_default();
    format!("unresolved `{}` at {}:{}, {cause}{code}: {fix}", failure.name, at.line, at.column)
}

fn candidate_names(failure: &Failure) -> Vec<String> {
    failure.candidates.iter().take(MAX_CANDIDATES).map(Entity::listed_name).collect()
}

fn binding_json(site: &Site) -> Json {
    let (target, failure) = (site.target.as_ref(), site.failure.as_ref());
    let type_arguments = target.into_iter().flat_map(|target| &target.type_arguments);
    let type_arguments = type_arguments.map(|(name, ty)| json!({"name": name, "type": ty}));
    let fields = json!({
        "context": site.context,
        "status": if failure.is_some() { "unresolved" } else { "bound" },
        "id": target.and_then(|target| target.member.id()),
        "signature": target.map(|target| &target.signature),
        "assembly": target.and_then(|target| target.member.assembly()),
        "typeArguments": type_arguments.collect::<Json>(),
        "isReducedExtension": target.map(|target| target.is_reduced_extension),
        "candidateReason": failure.map(|failure| failure.cause.describe().0),
        "candidates": failure.map(candidate_names),
        "candidateCount": failure.map(|failure| failure.candidates.len()),
    });
    parts::placed(site.location, fields)
}

/// `type` is always there: null says that the expression has none of its own.
fn value_json(value: &Value) -> Json {
    let variable = value.variable.as_ref().map(|(variable, ty)| {
        parts::placed(
            variable.location(),
            json!({"name": variable.short_name(), "kind": variable.kind(), "type": ty}),
        )
    });
    let mut json = parts::sparse(json!({
        "text": clip(&value.text, MAX_TEXT_BYTES),
        "convertedType": value.converted_type,
        "conversion": value.conversion,
        "nullableAnnotation": value.annotation,
        "nullableFlow": value.null_state,
        "declaration": variable,
    }));
    json["type"] = json!(value.ty);
    if let Some(constant) = &value.constant {
        json["constant"] = constant.clone();
    }
    json
}

fn argument_json(argument: &Argument) -> Json {
    let mut json = if argument.kind == "default" { json!({}) } else { value_json(&argument.value) };
    json["kind"] = json!(argument.kind);
    json["parameter"] =
        argument.parameter.as_ref().map(|(name, ty)| json!({"name": name, "type": ty})).into();
    if !argument.passing.is_empty() {
        json["passing"] = json!(argument.passing);
    }
    json
}

fn failure_json(failure: &Failure) -> Json {
    let (cause, _, fix) = failure.cause.describe();
    parts::placed(
        Some(failure.location),
        json!({"name": failure.name, "code": failure.code, "cause": cause, "fix": fix}),
    )
}
