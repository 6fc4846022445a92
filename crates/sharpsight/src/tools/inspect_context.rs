//! `inspect_context`: several files' contracts, and the references among them.

use std::path::Path;

use serde_json::json;
use sharpsight_analysis::{Link, Links, links_among};
use sharpsight_navigation::Contract;
use sharpsight_vfs::path;
use sharpsight_workspace::{Opened, Snapshot, SourceFile};

use super::files::{self, TextFile};
use super::{inspect_file, parts};
use crate::answer::{Entry, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_FILES: usize = 15;
const MAX_NAMED_MEMBERS: usize = 12;

pub const TOOL: Tool = Tool {
    name: "inspect_context",
    title: "Outline related files",
    description: "Several C# files' outlines, and how their types use one another, which grep \
                  cannot tell.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("files", Kind::Places, "Up to 15").required(),
            Argument::switch("includeNonPublic", "Add private and internal members").unlisted(),
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("total", "integer"),
        ("complete", "boolean"),
        ("references", "array"),
        ("declarations", "array"),
        ("outside", "array"),
        ("failures", "array"),
    ],
    run,
};

/// The files that a call names.
pub struct Inspected<'c> {
    pub files: Vec<(TextFile, Contract)>,
    /// Each by its path as written.
    pub failures: Vec<(&'c str, ToolError)>,
    /// What binds them, if anything loads.
    opened: Option<Opened>,
}

impl<'c> Inspected<'c> {
    /// Fails only if no file can be read.
    pub fn read(call: &'c Call) -> Result<Self, ToolError> {
        let written = call.arguments.list("files");
        if written.len() > MAX_FILES {
            let message =
                format!("{} files were given, and the limit is {MAX_FILES}", written.len());
            return Err(ToolError::new("too_many_files", message, "Call again for the rest."));
        }
        let mut found = Self { files: Vec::new(), failures: Vec::new(), opened: None };
        for name in written {
            match inspect_file::read(call, name) {
                Ok(read) if found.files.iter().any(|(file, _)| file.path == read.0.path) => {}
                Ok(read) => found.files.push(read),
                Err(error) => found.failures.push((name, error)),
            }
        }
        if found.files.is_empty() && !found.failures.is_empty() {
            return Err(found.failures.swap_remove(0).1);
        }
        // Files that no project has are bound as the folder around them.
        let count = |opened: &Opened| found.sources(&opened.snapshot).len();
        let own = call.open().ok();
        let folder = found
            .folder()
            .filter(|_| own.as_ref().is_none_or(|own| count(own) < found.files.len()));
        let around = folder.and_then(|it| {
            call.workspaces().open(Some(&path::to_slashes(it)), &[], call.control).ok()
        });
        found.opened = around.into_iter().chain(own).max_by_key(count);
        call.control.check()?;
        Ok(found)
    }

    fn folder(&self) -> Option<&Path> {
        let holds_all =
            |folder: &&Path| self.files.iter().all(|(file, _)| file.path.starts_with(folder));
        self.files.first()?.0.path.ancestors().skip(1).find(holds_all)
    }

    fn sources<'s>(&self, snapshot: &'s Snapshot) -> Vec<&'s SourceFile> {
        self.files
            .iter()
            .filter_map(|(file, _)| snapshot.files().iter().find(|it| it.path == file.path))
            .collect()
    }

    /// With one sentence for each file that could not be bound.
    pub fn links(&self, call: &Call) -> Result<Links<'_>, ToolError> {
        let sources =
            self.opened.as_ref().map(|opened| self.sources(&opened.snapshot)).unwrap_or_default();
        let links = self
            .opened
            .as_ref()
            .map(|opened| links_among(&opened.snapshot, &sources, call.control));
        let mut links = links.transpose()?.unwrap_or_default();
        let unbound = self
            .files
            .iter()
            .filter(|(file, _)| sources.iter().all(|source| source.path != file.path));
        links.blindness.gaps.extend(unbound.map(|(file, _)| {
            format!("{} is in no project, so its references are not known", file.name)
        }));
        Ok(links)
    }
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let inspected = Inspected::read(call)?;
    let mut links = inspected.links(call)?;
    for (file, contract) in &inspected.files {
        let has_unread = !contract.inactive_lines.is_empty() || !contract.syntax_errors.is_empty();
        let doubt = format!(
            "{} has syntax errors or inactive #if code: inspect_file names the lines",
            file.name
        );
        links.blindness.gaps.extend(has_unread.then_some(doubt));
    }
    let everything = call.arguments.switch("includeNonPublic");
    let all = inspected
        .files
        .iter()
        .flat_map(|(file, contract)| contract.declarations.iter().map(move |it| (file, it)));
    let shown: Vec<_> =
        all.clone().filter(|(_, declared)| everything || declared.is_exposed).collect();
    let declarations = shown.iter().map(|&(file, declared)| {
        Entry::new(Origin::default(), move || {
            let row = inspect_file::row(declared);
            Row {
                headings: vec![file.name.clone()],
                json: parts::joined(json!({"file": file.name}), row.json),
                ..row
            }
        })
    });
    let outside = links.outside.iter().map(|(name, file)| {
        Entry::new(Origin::default(), move || Row {
            headings: vec!["other types in their signatures".to_owned()],
            text: format!("{name}  {}", file.unwrap_or("unresolved")),
            json: json!({"name": name, "file": file}),
        })
    });
    let failures = inspected.failures.iter();
    let failures = failures.map(|(file, error)| {
        parts::failure_entry(format!("{file} failed"), json!({"file": file}), error)
    });
    let references =
        links.found.iter().map(|link| Entry::new(Origin::default(), move || link_row(link)));
    let lists = vec![
        List::new("references", ("reference", "references"), references),
        List::new("failures", ("failed file", "failed files"), failures).of_doubts(),
        List::new("declarations", ("declaration", "declarations"), declarations)
            .after_hiding("includeNonPublic", all.count() - shown.len()),
        List::new("outside", ("other type", "other types"), outside),
    ];
    let mut report = Report { lists, ..Report::default() };
    parts::add_blindness(&mut report, &links.blindness);
    let texts = inspected.files.iter().map(|(file, _)| &*file.text);
    let version = files::version(
        texts.chain(inspected.opened.as_ref().map(|opened| opened.snapshot.version())),
    );
    call.answer_from_files(report, &version)
}

fn link_row(link: &Link) -> Row {
    let (from, to) = (link.from.selector(), link.to.selector());
    let (via, members) =
        (Vec::from_iter(link.via.iter().copied()), Vec::from_iter(link.members.iter().copied()));
    let used = (!members.is_empty())
        .then(|| format!("uses {}", parts::some_of(&members, MAX_NAMED_MEMBERS)));
    Row {
        headings: vec!["references".to_owned()],
        text: parts::columns([Some(format!("{from} -> {to}")), Some(via.join(", ")), used]),
        json: parts::sparse(
            json!({"from": from, "to": to, "file": link.file, "via": via, "members": members}),
        ),
    }
}
