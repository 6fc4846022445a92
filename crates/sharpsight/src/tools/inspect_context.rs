//! `inspect_context`: several files' contracts, and the references among them.

use std::path::Path;

use serde_json::json;
use sharpsight_analysis::{Link, Links, links_among};
use sharpsight_navigation::{Contract, Declared};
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
    /// The files that could not be read, each by its path as written.
    pub failures: Vec<(&'c str, ToolError)>,
    /// The solution that binds them, if any loads.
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
                Ok((new, _)) if found.files.iter().any(|(file, _)| file.path == new.path) => {}
                Ok(read) => found.files.push(read),
                Err(error) => found.failures.push((name, error)),
            }
        }
        if found.files.is_empty() && !found.failures.is_empty() {
            let (_, first_error) = found.failures.swap_remove(0);
            return Err(first_error);
        }
        found.opened = found.best_solution(call);
        call.control.check()?;
        Ok(found)
    }

    /// The call's solution, unless the folder around the files compiles more of them.
    fn best_solution(&self, call: &Call) -> Option<Opened> {
        let compiled = |opened: &Opened| self.sources(&opened.snapshot).len();
        let own = call.open().ok();
        if own.as_ref().is_some_and(|own| compiled(own) == self.files.len()) {
            return own;
        }
        let around = self.folder().and_then(|folder| {
            call.workspaces().open(Some(&path::to_slashes(folder)), &[], call.control).ok()
        });
        // Of two that are equal, this takes the last.
        around.into_iter().chain(own).max_by_key(compiled)
    }

    /// The innermost folder that holds all the files.
    fn folder(&self) -> Option<&Path> {
        let holds_all =
            |folder: &&Path| self.files.iter().all(|(file, _)| file.path.starts_with(folder));
        let (first, _) = self.files.first()?;
        first.path.ancestors().skip(1).find(holds_all)
    }

    fn sources<'s>(&self, snapshot: &'s Snapshot) -> Vec<&'s SourceFile> {
        self.files
            .iter()
            .filter_map(|(file, _)| snapshot.files().iter().find(|it| it.path == file.path))
            .collect()
    }

    /// How the files' types use one another. Each file that could not be bound is a gap.
    pub fn links(&self, call: &Call) -> Result<Links<'_>, ToolError> {
        let mut sources = Vec::new();
        let mut links = Links::default();
        if let Some(opened) = &self.opened {
            sources = self.sources(&opened.snapshot);
            links = links_among(&opened.snapshot, &sources, call.control)?;
        }
        for (file, _) in &self.files {
            if sources.iter().all(|source| source.path != file.path) {
                let gap =
                    format!("{} is in no project, so its references are not known", file.name);
                links.blindness.gaps.push(gap);
            }
        }
        Ok(links)
    }
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let inspected = Inspected::read(call)?;
    let mut links = inspected.links(call)?;
    for (file, contract) in &inspected.files {
        if !contract.inactive_lines.is_empty() || !contract.syntax_errors.is_empty() {
            links.blindness.gaps.push(format!(
                "{} has syntax errors or inactive #if code: inspect_file names the lines",
                file.name
            ));
        }
    }

    let references =
        links.found.iter().map(|link| Entry::new(Origin::default(), move || link_row(link)));
    let failures = inspected.failures.iter().map(|(file, error)| {
        parts::failure_entry(format!("{file} failed"), json!({"file": file}), error)
    });
    let outside = links.outside.iter();
    let outside =
        outside.map(|(name, file)| Entry::new(Origin::default(), move || outside_row(name, *file)));
    let lists = vec![
        List::new("references", ("reference", "references"), references),
        List::new("failures", ("failed file", "failed files"), failures).of_doubts(),
        declaration_list(call, &inspected),
        List::new("outside", ("other type", "other types"), outside),
    ];
    let mut report = Report { lists, ..Report::default() };
    parts::add_completeness(&mut report, &links.blindness);

    let texts = inspected.files.iter().map(|(file, _)| &*file.text);
    let solution_version = inspected.opened.as_ref().map(|opened| opened.snapshot.version());
    call.answer_from_files(report, &files::version(texts.chain(solution_version)))
}

fn declaration_list<'a>(call: &Call, inspected: &'a Inspected) -> List<'a> {
    let shows_all = call.arguments.switch("includeNonPublic");
    let mut entries = Vec::new();
    let mut hidden = 0;
    for (file, contract) in &inspected.files {
        for declared in &contract.declarations {
            if shows_all || declared.is_exposed {
                entries.push(Entry::new(Origin::default(), move || declared_row(file, declared)));
            } else {
                hidden += 1;
            }
        }
    }
    List::new("declarations", ("declaration", "declarations"), entries.into_iter())
        .after_hiding("includeNonPublic", hidden)
}

fn declared_row(file: &TextFile, declared: &Declared) -> Row {
    let Row { text, json, .. } = inspect_file::row(declared);
    let json = parts::joined(json!({"file": file.name}), json);
    Row { headings: vec![file.name.clone()], text, json }
}

fn outside_row(name: &str, file: Option<&str>) -> Row {
    Row {
        headings: vec!["other types in their signatures".to_owned()],
        text: format!("{name}  {}", file.unwrap_or("unresolved")),
        json: json!({"name": name, "file": file}),
    }
}

fn link_row(link: &Link) -> Row {
    let (from, to) = (link.from.selector(), link.to.selector());
    let via = Vec::from_iter(link.via.iter().copied());
    let members = Vec::from_iter(link.members.iter().copied());
    let mut text = format!("{from} -> {to}  {}", via.join(", "));
    if !members.is_empty() {
        text += &format!("  uses {}", parts::some_of(&members, MAX_NAMED_MEMBERS));
    }
    let json = json!({"from": from, "to": to, "file": link.file, "via": via, "members": members});
    Row { headings: vec!["references".to_owned()], text, json: parts::sparse(json) }
}
