//! Each tool's `result`.

use serde_json::{Value, json};
use sharpsight_navigation::Entity;
use sharpsight_vfs::path;

use crate::error::ToolError;
use crate::peers::Shaping;
use crate::peers::shapes::{count, entity_of, is_cut, is_on, rename, rows, take, with};
use crate::server::Call;
use crate::tools::inspect_file;

/// Its paths are absolute.
fn location(shaping: &Shaping, row: &Value) -> Value {
    let (Some(snapshot), Some(file)) = (shaping.snapshot, row["file"].as_str()) else {
        return Value::Null;
    };
    let number = |field: &str| row[field].as_u64().map(|number| number as u32);
    let (line, column) =
        (number("line").or(number("startLine")).unwrap_or(1), number("column").unwrap_or(1));
    let source = snapshot
        .markup()
        .iter()
        .chain(snapshot.files())
        .find(|source| source.relative_path == file);
    let text = source
        .and_then(|source| Some(&source.text[source.lines().line_span(line)?.range()]))
        .unwrap_or_default();
    let rest =
        char::decode_utf16(text.encode_utf16().skip(column as usize - 1)).map_while(Result::ok);
    let width: usize = rest
        .take_while(|&c| c.is_alphanumeric() || matches!(c, '_' | '@'))
        .map(char::len_utf16)
        .sum();
    json!({
        "filePath": path::join(&snapshot.solution().directory, file),
        "line": line,
        "column": column,
        "endLine": number("endLine").unwrap_or(line),
        "endColumn": number("endColumn").unwrap_or(column + width as u32),
        "snippet": crate::answer::clip(text.trim(), 200),
    })
}

fn described(shaping: &Shaping, entity: Entity) -> Value {
    let place =
        entity.location().map(|at| json!({"file": at.file, "line": at.line, "column": at.column}));
    let capitalized = |word: &str| {
        word.split(' ')
            .flat_map(|part| [part[..1].to_uppercase(), part[1..].to_owned()])
            .collect::<String>()
    };
    let kind =
        if entity.is_type() { "NamedType".to_owned() } else { capitalized(entity.kind().name()) };
    json!({
        "name": entity.name(),
        "kind": kind,
        "symbolId": entity.id(),
        "containingType": entity.containing_type().map(|owner| owner.full_name()),
        "accessibility": entity.accessibility().map(capitalized),
        "signature": entity.signature(),
        "primaryLocation": location(shaping, &place.unwrap_or_default()),
    })
}

fn symbol(shaping: &Shaping, row: &Value) -> Value {
    entity_of(shaping, row).map_or_else(|| row.clone(), |entity| described(shaping, entity))
}

fn symbols(shaping: &Shaping, page: &mut Value, field: &str) -> Vec<Value> {
    rows(page, field).iter().map(|row| symbol(shaping, row)).collect()
}

fn locations(shaping: &Shaping, page: &mut Value, field: &str) -> Vec<Value> {
    rows(page, field)
        .iter()
        .map(|row| with(location(shaping, row), json!({"kind": row["kind"]})))
        .collect()
}

/// Our rows, each with their `location`.
fn located(shaping: &Shaping, page: &mut Value, field: &str) -> Vec<Value> {
    rows(page, field)
        .into_iter()
        .map(|row| with(json!({"location": location(shaping, &row)}), row))
        .collect()
}

/// Their fields, then what is left of ours.
fn finish(shaping: &Shaping, mut page: Value, theirs: Value) -> Value {
    if page["symbol"].is_object() {
        page["symbol"] = symbol(shaping, &page["symbol"]);
    }
    with(with(json!({"truncated": is_cut(&page)}), page), theirs)
}

pub fn references(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({"references": locations(shaping, &mut page, "references")});
    finish(shaping, page, theirs)
}

pub fn definitions(shaping: &Shaping, page: Value) -> Value {
    let places =
        entity_of(shaping, &page["symbol"]).map(|entity| entity.locations()).unwrap_or_default();
    let theirs = |at: &sharpsight_navigation::Location| {
        location(shaping, &json!({"file": at.file, "line": at.line, "column": at.column}))
    };
    json!({
        "definitions": places.iter().map(theirs).collect::<Value>(),
        "symbol": symbol(shaping, &page["symbol"]),
    })
}

pub fn hover(shaping: &Shaping, page: Value) -> Value {
    let summary = entity_of(shaping, &page["symbol"]).and_then(|entity| entity.summary());
    json!({
        "symbol": symbol(shaping, &page["symbol"]),
        "xmlDocSummary": summary,
        "signature": page["signature"],
    })
}

pub fn workspace_symbols(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({"symbols": symbols(shaping, &mut page, "symbols")});
    finish(shaping, page, theirs)
}

pub fn matches(shaping: &Shaping, page: Value) -> Value {
    rename(workspace_symbols(shaping, page), &[("symbols", "matches")])
}

pub fn implementations(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({"implementations": symbols(shaping, &mut page, "implementations")});
    finish(shaping, page, theirs)
}

pub fn derived_types(shaping: &Shaping, page: Value) -> Value {
    rename(implementations(shaping, page), &[("implementations", "derivedTypes")])
}

pub fn document_symbols(call: &Call) -> Result<Value, ToolError> {
    let (file, contract) =
        inspect_file::read(call, call.arguments.text("file").unwrap_or_default())?;
    let opened = call.open()?;
    let name = &sharpsight_navigation::find_file(&opened.snapshot, &path::to_slashes(&file.path))?
        .relative_path;
    let shaping = Shaping { call, snapshot: Some(&opened.snapshot), summary: "" };
    let declared = contract
        .declarations
        .iter()
        .filter(|it| !matches!(it.kind, "namespace" | "statements" | "extension"));
    let places = declared.map(|it| {
        json!({
            "name": it.name,
            "file": name,
            "line": it.position.line,
            "column": it.position.column,
        })
    });
    Ok(json!({"symbols": places.map(|row| symbol(&shaping, &row)).collect::<Value>()}))
}

fn calls(shaping: &Shaping, page: &mut Value, field: &str) -> Vec<Value> {
    let theirs = |row: &Value| {
        json!({
            "symbol": symbol(shaping, row),
            "callSite": location(shaping, row.get("site").unwrap_or(row)),
            "depth": row["depth"],
        })
    };
    rows(page, field).iter().map(theirs).collect()
}

pub fn callers(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({"callers": calls(shaping, &mut page, "callers")});
    finish(shaping, page, theirs)
}

pub fn callees(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({"callees": calls(shaping, &mut page, "callees")});
    finish(shaping, page, theirs)
}

pub fn diagnostics(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({
        "diagnostics": located(shaping, &mut page, "diagnostics"),
        "loadFailures": rows(&mut page, "unchecked"),
    });
    finish(shaping, page, theirs)
}

pub fn analysis(shaping: &Shaping, mut page: Value) -> Value {
    let is_short = |field: &&str| {
        page[format!("{field}Total")].as_u64()
            > page[field].as_array().map(|rows| rows.len() as u64)
    };
    let truncated: Vec<_> = ["references", "callers", "implementations", "overrides"]
        .into_iter()
        .filter(is_short)
        .collect();
    let (derived, implementing): (Vec<_>, Vec<_>) = rows(&mut page, "implementations")
        .into_iter()
        .chain(rows(&mut page, "overrides"))
        .partition(|row| {
            row["id"].as_str().is_some_and(|id| id.starts_with("T:"))
                && row["relation"] != "implements"
        });
    let all = |rows: Vec<Value>| rows.iter().map(|row| symbol(shaping, row)).collect::<Value>();
    let asked = |switch, section: Value| if is_on(shaping, switch) { section } else { Value::Null };
    let hover = json!({
        "signature": take(&mut page, "signature"),
        "xmlDocSummary": take(&mut page, "summary"),
    });
    let references = locations(shaping, &mut page, "references");
    let theirs = json!({
        "hover": asked("includeHover", hover),
        "references": asked("includeReferences", references.into()),
        "implementations": asked("includeImplementations", all(implementing)),
        "derivedTypes": asked("includeDerivedTypes", all(derived)),
        "callers": asked("includeCallers", calls(shaping, &mut page, "callers").into()),
        "truncated": truncated,
    });
    finish(shaping, page, theirs)
}

fn load_diagnostics(page: &mut Value) -> Value {
    let theirs = |row: &Value| {
        let kind = match row["kind"].as_str() {
            Some("failure") => "Failure",
            Some("skipped") => "SkippedUnsupportedProject",
            _ => "ProjectLoadedWithWarnings",
        };
        json!({"kind": kind, "message": row["message"], "projectName": row["projects"][0]})
    };
    rows(page, "diagnostics").iter().map(theirs).collect()
}

pub fn overview(shaping: &Shaping, mut page: Value) -> Value {
    let project = |mut row: Value| {
        let mut first = |field, limit| {
            rows(&mut row, field).into_iter().take(count(shaping, limit)).collect::<Value>()
        };
        let lists = json!({
            "packages": first("packages", "maxPackagesPerProject"),
            "projectReferences": first("references", "maxProjectReferencesPerProject"),
        });
        with(row, lists)
    };
    let projects: Value = rows(&mut page, "projects")
        .into_iter()
        .take(count(shaping, "maxProjects"))
        .map(project)
        .collect();
    json!({
        "solutionPath": page["solution"],
        "projectCount": page["total"],
        "projects": projects,
        "diagnostics": load_diagnostics(&mut page),
    })
}

pub fn reloaded(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({
        "loaded": true,
        "durationMs": shaping.call.control.elapsed().as_millis() as u64,
        "diagnostics": load_diagnostics(&mut page),
    });
    with(page, theirs)
}

pub fn entry_points(shaping: &Shaping, mut page: Value) -> Value {
    let (most, mut truncated, mut theirs) =
        (count(shaping, "maxResultsPerSection"), Vec::new(), json!({}));
    let sections = [
        ("routes", "includeAspNetRoutes"),
        ("middleware", "includeMiddlewarePipeline"),
        ("hostedServices", "includeHostedServices"),
    ];
    for (field, switch) in sections {
        let mut found = located(shaping, &mut page, field);
        found.retain(|_| is_on(shaping, switch));
        if found.len() > most {
            truncated.push(field);
        }
        found.truncate(most);
        for row in &mut found {
            match field {
                "routes" => row["verb"] = row["verbs"].get(0).cloned().unwrap_or("ANY".into()),
                "hostedServices" => {
                    row["kind"] =
                        if row["registered"] == true { "registered" } else { "subclass" }.into()
                }
                _ => {}
            }
        }
        theirs[field] = found.into();
    }
    finish(shaping, page, with(theirs, json!({"truncated": truncated})))
}

pub fn registrations(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({
        "registrations": located(shaping, &mut page, "registrations"),
        "unclassified": located(shaping, &mut page, "unclassified"),
    });
    finish(shaping, page, theirs)
}

pub fn test_map(shaping: &Shaping, mut page: Value) -> Value {
    let compilations = shaping
        .snapshot
        .iter()
        .flat_map(|snapshot| snapshot.solution().compilations.iter().map(move |it| (snapshot, it)));
    let tests = compilations
        .filter(|(_, it)| it.is_test_project)
        .map(|(snapshot, it)| &snapshot.solution().project(it.project).name);
    let candidates = located(shaping, &mut page, "tests")
        .into_iter()
        .map(|row| with(row, json!({"confidence": "high"})));
    let theirs = json!({
        "candidates": candidates.collect::<Value>(),
        "testProjectsScanned": tests.collect::<std::collections::BTreeSet<_>>(),
    });
    finish(shaping, page, theirs)
}

pub fn dead_code(shaping: &Shaping, mut page: Value) -> Value {
    let candidates = located(shaping, &mut page, "candidates")
        .into_iter()
        .map(|row| rename(row, &[("id", "symbolId")]));
    let theirs = json!({"candidates": candidates.collect::<Value>()});
    finish(shaping, page, theirs)
}

pub fn renamed(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({
        "edits": located(shaping, &mut page, "edits"),
        "conflicts": located(shaping, &mut page, "conflicts"),
    });
    finish(shaping, page, theirs)
}
