//! `get_symbol_detail`: a symbol's signature, documentation, declarations and members.

use serde_json::{Value, json};
use sharpsight_navigation::site::examine;
use sharpsight_navigation::{Detail, DocSection, Entity, Extent, KINDS};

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
    let written = call.arguments.text("symbol").unwrap_or_default();
    let site = examine(&opened.snapshot, written, call.arguments.text("project"), call.control)?;
    // At a use, a method's name stands for its call, and a type's for its creation.
    let selected = match site.as_ref().and_then(|site| site.target.as_ref()) {
        Some(target) => Ok(target.member),
        None => parts::selected(call, &opened),
    };
    let entity = match (selected, &site) {
        (Ok(entity), _) => entity,
        (Err(error), None) => return Err(error),
        // An expression has a type, or a reason why it does not bind, even if it names no symbol.
        (Err(_), Some(site)) => {
            let mut report = Report::default();
            report.set("symbol", Value::Null);
            sites::describe(&mut report, site);
            return call.answer(&opened, report);
        }
    };

    let mut report = parts::report_on(entity);
    report.head.push(entity.signature());
    report.set("signature", entity.signature());
    if let Some(site) = &site {
        sites::describe(&mut report, site);
    }
    if let Some(constant) = entity.constant() {
        report.set("constant", constant);
    }
    add_documentation(&mut report, &entity.documentation());
    parts::add_bases(&mut report, &entity.bases());
    let detail = entity.detail();
    add_declarations(&mut report, &detail);
    if entity.is_type() || !detail.members.is_empty() {
        report.lists.push(member_list(call, &detail.members));
    }
    call.answer(&opened, report)
}

fn add_documentation(report: &mut Report, sections: &[DocSection]) {
    let json = |section: &DocSection| {
        parts::sparse(json!({"tag": section.tag, "subject": section.subject, "text": section.text}))
    };
    report.notes.extend(sections.iter().map(doc_line));
    report.set("documentation", sections.iter().map(json).collect::<Value>());
}

fn add_declarations(report: &mut Report, detail: &Detail) {
    let text = |at: &Extent| format!("{} lines {}-{}", at.file, at.start_line, at.end_line);
    let json =
        |at: &Extent| json!({"file": at.file, "startLine": at.start_line, "endLine": at.end_line});
    let places: Vec<_> = detail.declarations.iter().map(text).collect();
    if !places.is_empty() {
        let places = parts::some_of(&places, MAX_NAMED_DECLARATIONS);
        report.notes.push(format!("declared in {places}"));
    }
    report.set("declarations", detail.declarations.iter().map(json).collect::<Value>());
    if !detail.only_in_frameworks.is_empty() {
        report.notes.push(format!("only for {}", detail.only_in_frameworks.join(", ")));
        report.set("onlyInFrameworks", detail.only_in_frameworks.clone());
    }
}

fn member_list<'s>(call: &Call, members: &[Entity<'s>]) -> List<'s> {
    let mut shown = members.to_vec();
    let kinds = call.arguments.list("memberKind");
    if !kinds.is_empty() {
        shown.retain(|member| kinds.iter().any(|kind| member.is_a(kind)));
    }
    let of_kind = shown.len();
    if let Some(access) = call.arguments.text("memberAccessibility") {
        shown.retain(|member| member.accessibility() == Some(access));
    }
    List::new("members", ("member", "members"), shown.iter().copied().map(member_entry))
        .after_hiding("memberKind", members.len() - of_kind)
        .after_hiding("memberAccessibility", of_kind - shown.len())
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
