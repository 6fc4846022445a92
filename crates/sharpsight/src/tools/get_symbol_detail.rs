//! `get_symbol_detail`: a symbol's signature, documentation, declarations and members.

use serde_json::{Value, json};
use sharpsight_analysis::{DocSection, Entity, Extent};

use super::parts;
use crate::answer::{Entry, List, Output};
use crate::error::ToolError;
use crate::registry::{Effects, Tool, shared};
use crate::server::Call;

const MAX_NAMED_DECLARATIONS: usize = 12;

pub const TOOL: Tool = Tool {
    name: "get_symbol_detail",
    title: "Describe a symbol",
    description: "A symbol's signature, docs, bases, the lines that declare it, and a type's members. Given the place of a \
        use, it is go-to-definition: the exact overload, which grep cannot tell. Also knows framework and package types.",
    core: true,
    effects: Effects::READS,
    arguments: &[shared::SYMBOL, shared::ANSWER],
    fields: &[
        ("symbol", "object"),
        ("signature", "string"),
        ("documentation", "array"),
        ("bases", "array"),
        ("declarations", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let entity = parts::selected(call, &opened)?;
    let (detail, documentation) = (entity.detail(), entity.documentation());
    let mut report = parts::report_on(entity);
    report.head.push(entity.signature());
    report.set("signature", entity.signature());

    report.notes.extend(documentation.iter().map(doc_line));
    let doc_json = |section: &DocSection| {
        parts::sparse(json!({"tag": section.tag, "subject": section.subject, "text": section.text}))
    };
    report.set("documentation", documentation.iter().map(doc_json).collect::<Value>());
    parts::add_bases(&mut report, &entity.bases());

    let extents: Vec<_> =
        detail.declarations.iter().map(|at| format!("{} lines {}-{}", at.file, at.start_line, at.end_line)).collect();
    report.notes.extend(
        (!extents.is_empty()).then(|| format!("declared in {}", parts::some_of(&extents, MAX_NAMED_DECLARATIONS))),
    );
    let extent_json = |at: &Extent| json!({"file": at.file, "startLine": at.start_line, "endLine": at.end_line});
    report.set("declarations", detail.declarations.iter().map(extent_json).collect::<Value>());
    if !detail.only_in_frameworks.is_empty() {
        report.notes.push(format!("only for {}", detail.only_in_frameworks.join(", ")));
        report.set("onlyInFrameworks", detail.only_in_frameworks.clone());
    }
    if entity.is_type() || !detail.members.is_empty() {
        report.lists.push(List::new(
            "members",
            ("member", "members"),
            detail.members.iter().map(|&member| member_entry(member)),
        ));
    }
    call.answer(&opened, report)
}

fn doc_line(section: &DocSection) -> String {
    match (&section.subject, section.tag.as_str()) {
        (None, "summary") => section.text.clone(),
        (None, tag) => format!("{tag}: {}", section.text),
        (Some(subject), tag) => format!("{tag} {subject}: {}", section.text),
    }
}

fn member_entry(member: Entity) -> Entry {
    Entry::new(parts::origin(member.location()), move || {
        let signature = member.signature();
        let json = parts::joined(
            json!({"id": member.id(), "kind": member.kind(), "signature": signature}),
            parts::placed(member.location(), json!({})),
        );
        parts::declaration_row(member, &signature, json)
    })
}
