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
    let context =
        if site.elsewhere.is_empty() { String::new() } else { format!(" in {}", site.context) };
    report.notes.push(format!("at {}{context}: {}", site.location, value_text(&site.value)));
    if let Some(target) =
        site.target.as_ref().filter(|it| !it.type_arguments.is_empty() || it.is_reduced_extension)
    {
        let arguments = target.type_arguments.iter().map(|(name, ty)| format!("{name} = {ty}"));
        let marks: Vec<_> = target
            .is_reduced_extension
            .then(|| "as an extension".to_owned())
            .into_iter()
            .chain(arguments)
            .collect();
        report.notes.push(format!("  binds {}  {}", target.signature, marks.join(", ")));
    }
    let arguments = &site.arguments[..site.arguments.len().min(MAX_ARGUMENTS)];
    report.notes.extend(arguments.iter().map(argument_line));
    if site.arguments.len() > arguments.len() {
        report
            .notes
            .push(format!("  and {} more arguments", site.arguments.len() - arguments.len()));
        report.set("argumentsOmitted", site.arguments.len() - arguments.len());
    }
    let failures: Vec<_> = site.failure.iter().chain(&site.inner_failures).collect();
    for failure in failures.iter().take(MAX_FAILURES) {
        report.notes.push(failure_line(failure));
        let candidates = failure.candidates.iter().take(MAX_CANDIDATES);
        report
            .notes
            .extend(candidates.map(|candidate| format!("  candidate {}", candidate.listed_name())));
        let more = failure.candidates.len().saturating_sub(MAX_CANDIDATES);
        report.notes.extend((more > 0).then(|| format!("  and {more} more candidates")));
    }
    if failures.len() > MAX_FAILURES {
        report
            .notes
            .push(format!("and {} more names in it are unresolved", failures.len() - MAX_FAILURES));
        report.set("diagnosticsOmitted", failures.len() - MAX_FAILURES);
    }
    for other in &site.elsewhere {
        let meaning = other.target.as_ref().map_or("unresolved", |target| &target.signature);
        report.notes.push(format!("in {}: {meaning}", other.context));
    }
    let elsewhere: Vec<_> = site.elsewhere.iter().map(binding_json).collect();
    report.set("binding", parts::joined(binding_json(site), json!({"elsewhere": elsewhere})));
    report.set("semantics", value_json(&site.value));
    report.set("arguments", arguments.iter().map(argument_json).collect::<Json>());
    report.set(
        "diagnostics",
        failures.into_iter().take(MAX_FAILURES).map(failure_json).collect::<Json>(),
    );
}

/// `count  int -> long (numeric)  declared 12:13`
fn value_text(value: &Value) -> String {
    let converted =
        value.converted_type.as_ref().filter(|&converted| Some(converted) != value.ty.as_ref());
    let ty = match (&value.ty, converted) {
        (ty, Some(converted)) => {
            let kind = value.conversion.map(|kind| format!(" ({kind})")).unwrap_or_default();
            Some(format!("{} -> {converted}{kind}", ty.as_deref().unwrap_or("no type")))
        }
        (ty, None) => ty.clone(),
    };
    let constant =
        value.constant.as_ref().map(Json::to_string).filter(|constant| *constant != value.text);
    parts::columns([
        Some(clip(&value.text, MAX_TEXT_BYTES).into_owned()),
        ty,
        value
            .null_state
            .filter(|&state| state == "maybe-null" || value.annotation.is_some())
            .map(str::to_owned),
        constant.map(|constant| format!("= {}", clip(&constant, MAX_TEXT_BYTES))),
        value.variable.as_ref().and_then(|(variable, _)| {
            Some(format!("{} of line {}", variable.kind(), variable.location()?.line))
        }),
    ])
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
    let ((_, cause, fix), at) = (failure.cause.describe(), failure.location);
    let code = failure.code.as_ref().map(|code| format!(" ({code})")).unwrap_or_default();
    format!("unresolved `{}` at {}:{}, {cause}{code}: {fix}", failure.name, at.line, at.column)
}

fn candidates_json(failure: &Failure) -> Vec<String> {
    failure.candidates.iter().take(MAX_CANDIDATES).map(Entity::listed_name).collect()
}

fn binding_json(site: &Site) -> Json {
    let (target, failure) = (site.target.as_ref(), site.failure.as_ref());
    let type_arguments = target.into_iter().flat_map(|target| &target.type_arguments);
    let fields = json!({
        "context": site.context,
        "status": if failure.is_some() { "unresolved" } else { "bound" },
        "id": target.and_then(|target| target.member.id()),
        "signature": target.map(|target| &target.signature),
        "assembly": target.and_then(|target| target.member.assembly()),
        "typeArguments": type_arguments.map(|(name, ty)| json!({"name": name, "type": ty})).collect::<Json>(),
        "isReducedExtension": target.map(|target| target.is_reduced_extension),
        "candidateReason": failure.map(|failure| failure.cause.describe().0),
        "candidates": failure.map(candidates_json),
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
