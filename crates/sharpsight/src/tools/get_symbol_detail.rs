//! `get_symbol_detail`: a symbol's signature, documentation, declarations and members.

use serde_json::{Value, json};
use sharpsight_navigation::site::examine;
use sharpsight_navigation::{DocSection, Entity, Extent, KINDS};

use super::{parts, sites};
use crate::answer::{Entry, List, Output, Report};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMED_DECLARATIONS: usize = 12;
const ACCESSIBILITIES: [&str; 6] =
    ["public", "internal", "protected", "private", "protected internal", "private protected"];

pub const TOOL: Tool = Tool {
    name: "get_symbol_detail",
    title: "Describe a symbol",
    description: "A symbol's signature, docs, bases, the lines that declare it, and a type's \
                  members. At a use (file:line:name), what grep cannot tell: the exact overload, \
                  argument bindings, types, nullability, or why it does not bind. Knows framework \
                  and package types too.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        shared::SYMBOL,
        &[
            Argument::new("memberKind", Kind::SomeOf(&KINDS), "List only such members").unlisted(),
            Argument::new(
                "memberAccessibility",
                Kind::OneOf(&ACCESSIBILITIES),
                "List only such members",
            )
            .unlisted(),
        ],
        shared::ANSWER,
    ],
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
    let (written, project) =
        (call.arguments.text("symbol").unwrap_or_default(), call.arguments.text("project"));
    let site = examine(&opened.snapshot, written, project, call.control)?;
    // A method's name stands for its call, and a type's for its creation.
    let target = site.as_ref().and_then(|site| site.target.as_ref()).map(|target| target.member);
    let entity = match (target.map_or_else(|| parts::selected(call, &opened), Ok), &site) {
        (Ok(entity), _) => entity,
        (Err(error), None) => return Err(error),
        (Err(_), Some(site)) => {
            let mut report = Report::default();
            report.set("symbol", Value::Null);
            sites::describe(&mut report, site);
            return call.answer(&opened, report);
        }
    };
    let (detail, documentation) = (entity.detail(), entity.documentation());
    let mut report = parts::report_on(entity);
    report.head.push(entity.signature());
    report.set("signature", entity.signature());
    if let Some(site) = &site {
        sites::describe(&mut report, site);
    }
    report.fields.extend(entity.constant().map(|value| ("constant".to_owned(), value)));

    report.notes.extend(documentation.iter().map(doc_line));
    let doc_json = |section: &DocSection| {
        parts::sparse(json!({"tag": section.tag, "subject": section.subject, "text": section.text}))
    };
    report.set("documentation", documentation.iter().map(doc_json).collect::<Value>());
    parts::add_bases(&mut report, &entity.bases());

    let extents: Vec<_> = detail
        .declarations
        .iter()
        .map(|at| format!("{} lines {}-{}", at.file, at.start_line, at.end_line))
        .collect();
    report.notes.extend(
        (!extents.is_empty())
            .then(|| format!("declared in {}", parts::some_of(&extents, MAX_NAMED_DECLARATIONS))),
    );
    let extent_json =
        |at: &Extent| json!({"file": at.file, "startLine": at.start_line, "endLine": at.end_line});
    report.set("declarations", detail.declarations.iter().map(extent_json).collect::<Value>());
    if !detail.only_in_frameworks.is_empty() {
        report.notes.push(format!("only for {}", detail.only_in_frameworks.join(", ")));
        report.set("onlyInFrameworks", detail.only_in_frameworks.clone());
    }
    if entity.is_type() || !detail.members.is_empty() {
        let (kinds, access) =
            (call.arguments.list("memberKind"), call.arguments.text("memberAccessibility"));
        let of_kind = detail
            .members
            .iter()
            .filter(|it| kinds.is_empty() || kinds.iter().any(|kind| it.is_a(kind)));
        let shown: Vec<_> =
            of_kind.clone().filter(|it| access.is_none() || it.accessibility() == access).collect();
        let list = List::new(
            "members",
            ("member", "members"),
            shown.iter().map(|&&member| member_entry(member)),
        );
        let count = of_kind.count();
        let list = list.after_hiding("memberKind", detail.members.len() - count);
        report.lists.push(list.after_hiding("memberAccessibility", count - shown.len()));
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
