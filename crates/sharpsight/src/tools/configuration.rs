//! `find_references` on `config:Section:Key`: where a configuration key is read and set.

use serde_json::json;
use sharpsight_frameworks::{KeyUse, KeyUseKind, uses_of_key};
use sharpsight_navigation::{AnalysisError, ErrorKind, Scope};
use sharpsight_workspace::Opened;

use super::parts;
use crate::answer::{Entry, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::server::Call;

pub(super) fn references(call: &Call, opened: &Opened, key: &str) -> Result<Output, ToolError> {
    if key.split(':').any(str::is_empty) {
        let message = format!("`config:{key}` names no key: write it as config:Section:Key");
        return Err(AnalysisError::new(ErrorKind::InvalidSymbol, message).into());
    }
    let (found, possible) = uses_of_key(&opened.snapshot, key, call.control)?;
    let mut report = Report { head: vec![format!("configuration key {key}")], ..Report::default() };
    report.set("symbol", json!({"kind": "configuration key", "name": key}));
    let is_set = |used: &KeyUse| used.kind == KeyUseKind::Set;
    if !found.is_empty() && !found.iter().any(is_set) {
        report.notes.push("the repository does not set it".to_owned());
    } else if found.iter().all(is_set) {
        report.notes.push("no source reads it, though a library may".to_owned());
    }
    let entry = |used, heading| Entry::new(origin(used), move || row(used, heading));
    let references = found.iter().map(|used| entry(used, None));
    let doubts = possible
        .iter()
        .map(|used| entry(used, Some("may be this key, where * is known only at run time")));
    report
        .lists
        .push(List::new("references", ("reference", "references"), references).counting_files());
    parts::add_gaps(&mut report, &Scope::everything(&opened.snapshot).gaps());
    report.lists.push(List::new("unresolved", ("unresolved", "unresolved"), doubts).of_doubts());
    call.answer(opened, report)
}

fn origin(used: &KeyUse) -> Origin<'_> {
    Origin { file: &used.site.file, ..Origin::default() }
}

/// `12:30 read Mail:Host  Mailer.Send`. No row has a key's value, which may be a secret.
fn row(used: &KeyUse, heading: Option<&str>) -> Row {
    let KeyUse { key, kind, site, member, .. } = used;
    let text = format!("{}:{} {} {key}", site.line, site.column, kind.name());
    Row {
        headings: heading.into_iter().chain([site.file.as_str()]).map(str::to_owned).collect(),
        text: parts::columns([Some(text), member.clone()]),
        json: json!({"file": site.file, "line": site.line, "column": site.column, "kind": kind.name(), "key": key, "enclosing": member}),
    }
}
