//! DotSight's answers.

mod project_graph;
mod source_text;

use serde_json::{Value, json};
use sharpsight_navigation::{Lines, find_file};

pub use project_graph::project_graph;
pub use source_text::source_text;

use super::{entity_of, is_cut, rename, rows, take, with};
use crate::answer::clip;
use crate::peers::Shaping;
use crate::tools::parts::sparse;

pub fn failure(error: Value) -> Value {
    rename(error, &[("message", "error")])
}

/// Their fields, then what is left of ours, with what they say of paging.
fn finish(mut page: Value, theirs: Value) -> Value {
    let version = take(&mut page, "snapshotVersion");
    let paging = json!({
        "truncated": is_cut(&page),
        "nextOffset": page["next"]["offset"],
        "workspace": {"version": version},
    });
    with(with(paging, page), theirs)
}

fn named(shaping: &Shaping, row: Value) -> Value {
    let names = entity_of(shaping, &row)
        .map(|it| json!({"fullyQualifiedName": it.qualified_name(), "signature": it.signature()}));
    with(row, names.unwrap_or_default())
}

pub fn symbols(shaping: &Shaping, mut page: Value) -> Value {
    let symbols: Vec<_> =
        rows(&mut page, "symbols").into_iter().map(|row| named(shaping, row)).collect();
    finish(page, json!({"count": symbols.len(), "symbols": symbols}))
}

pub fn detail(shaping: &Shaping, mut page: Value) -> Value {
    let mut symbol = named(shaping, take(&mut page, "symbol"));
    for field in ["documentation", "bases", "declarations", "members"] {
        symbol = with(symbol, sparse(json!({field: take(&mut page, field)})));
    }
    finish(page, json!({"symbol": symbol}))
}

pub fn document_symbols(shaping: &Shaping, page: Value) -> Value {
    let (opened, file) = (shaping.call.open().ok(), page["file"].as_str().unwrap_or_default());
    let project = opened.as_ref().and_then(|opened| {
        let (solution, source) =
            (opened.snapshot.solution(), find_file(&opened.snapshot, file).ok()?);
        Some(
            &solution
                .project(solution.compilations[source.compilations.first()?.0 as usize].project)
                .name,
        )
    });
    let theirs = json!({"project": project});
    finish(rename(page, &[("declarations", "symbols")]), theirs)
}

pub fn matches(_: &Shaping, mut page: Value) -> Value {
    let (mut documents, mut matches) = (Vec::new(), rows(&mut page, "matches"));
    for row in &mut matches {
        let document = json!({"file": row["file"], "project": row["project"]});
        if documents.last() != Some(&document) {
            documents.push(document);
        }
        row["documentIndex"] = (documents.len() - 1).into();
    }
    let theirs = json!({
        "matches": matches,
        "documents": documents,
        "matchedAtLeast": page["total"],
        "scanComplete": !is_cut(&page),
    });
    finish(page, theirs)
}

fn reference(mut row: Value) -> Value {
    row["kind"] = match row["kind"].as_str().unwrap_or_default() {
        _ if row["implicit"] == true => "implicit",
        "write" => "write",
        "new" => "construction",
        "call" => "invocation",
        "type" | "base" | "attribute" => "type-use",
        _ => "reference",
    }
    .into();
    row
}

pub fn references(shaping: &Shaping, mut page: Value) -> Value {
    let found: Vec<_> = rows(&mut page, "references").into_iter().map(reference).collect();
    let symbol = named(shaping, take(&mut page, "symbol"));
    let theirs = json!({
        "symbol": symbol,
        "totalLocations": take(&mut page, "total"),
        "returnedLocations": found.len(),
        "references": found,
    });
    finish(page, theirs)
}

pub fn implementations(shaping: &Shaping, mut page: Value) -> Value {
    let found: Vec<_> =
        rows(&mut page, "implementations").into_iter().map(|row| named(shaping, row)).collect();
    let (symbol, total) = (named(shaping, take(&mut page, "symbol")), take(&mut page, "total"));
    finish(
        page,
        json!({
            "symbol": symbol,
            "totalImplementations": total,
            "returnedImplementations": found.len(),
            "implementations": found,
        }),
    )
}

pub fn analysis(shaping: &Shaping, mut page: Value) -> Value {
    let mut analysis = json!({
        "symbol": named(shaping, take(&mut page, "symbol")),
        "testReferenceCount": take(&mut page, "testReferenceCount"),
    });
    let sections = [
        ("references", "references"),
        ("callers", "incomingCalls"),
        ("callees", "outgoingCalls"),
        ("implementations", "implementations"),
        ("overrides", "overrides"),
    ];
    for (ours, theirs) in sections {
        let (mut items, total) =
            (rows(&mut page, ours), take(&mut page, &format!("{ours}Total")).as_u64());
        if ours == "references" {
            items = items.into_iter().map(reference).collect();
        }
        analysis[theirs] = total
            .map(|total| {
                json!({
                    "total": total,
                    "truncated": total > items.len() as u64,
                    "items": items,
                })
            })
            .into();
    }
    analysis["limitations"] =
        [rows(&mut page, "notLoaded"), rows(&mut page, "unresolvedCauses")].concat().into();
    let theirs = json!({"analysis": analysis, "byteLimited": is_cut(&page)});
    finish(page, theirs)
}

pub fn member_context(_: &Shaping, mut page: Value) -> Value {
    let mut members: Vec<Value> = Vec::new();
    for mut row in rows(&mut page, "excerpts") {
        match members.last_mut().filter(|last| {
            last["id"] == row["id"] && last["source"]["file"] == row["source"]["file"]
        }) {
            Some(last) => {
                let text = [&*last, &row]
                    .map(|it| it["source"]["text"].as_str().unwrap_or_default())
                    .join("\n");
                let start = json!({"startLine": last["source"]["startLine"], "text": text});
                last["source"] = with(take(&mut row, "source"), start);
            }
            None => members.push(row),
        }
    }
    let own = if members.first().is_some_and(|first| first["depth"] == 0) {
        members.remove(0)
    } else {
        Value::Null
    };
    let is_omitted = is_cut(&page) || page["commands"].is_null();
    finish(
        page,
        json!({
            "source": own["source"],
            "accessorScope": "all",
            "dependencies": members,
            "testTargetsOmitted": is_omitted,
        }),
    )
}

pub fn test_targets(shaping: &Shaping, mut page: Value) -> Value {
    const MAX_LINES: usize = 20;
    let with_source = |row: Value| {
        let passages = entity_of(shaping, &row)
            .map(|test| test.passages(false, MAX_LINES))
            .unwrap_or_default();
        let lines: Vec<_> = passages
            .iter()
            .flat_map(|passage| &passage.lines)
            .map(|(_, text)| clip(text, 160))
            .collect();
        with(row, json!({"source": lines.join("\n")}))
    };
    let tests: Value = rows(&mut page, "tests").into_iter().map(with_source).collect();
    finish(page, json!({"tests": tests}))
}

pub fn rename_preview(shaping: &Shaping, mut page: Value) -> Value {
    let edits = rows(&mut page, "edits");
    let file = |edits: &[Value]| {
        let source = shaping
            .snapshot
            .and_then(|snapshot| find_file(snapshot, edits[0]["file"].as_str()?).ok());
        json!({
            "file": edits[0]["file"],
            "baseSha256": source.map(|it| Lines::new(it.text.clone()).checksum()),
            "edits": edits,
        })
    };
    let preview = json!({
        "symbol": named(shaping, take(&mut page, "symbol")),
        "changedFiles": take(&mut page, "fileCount"),
        "totalEdits": take(&mut page, "editCount"),
        "returnedEdits": edits.len(),
        "truncated": is_cut(&page),
        "files": edits.chunk_by(|a, b| a["file"] == b["file"]).map(file).collect::<Value>(),
        "validation": {
            "isValid": take(&mut page, "safe"),
            "conflicts": rows(&mut page, "conflicts"),
        },
        "warnings": rows(&mut page, "leftBehind"),
    });
    finish(page, json!({"preview": preview}))
}
