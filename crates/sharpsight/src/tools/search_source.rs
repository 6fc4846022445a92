//! `search_source`: text and regex matches, each with its enclosing symbol.

use serde_json::{Value, json};
use sharpsight_navigation::{Scope, TextMatch, TextPattern, WHOLE_LINE_BYTES, search_text};

use super::parts;
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip};
use crate::error::ToolError;
use crate::peers::Preset;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const SEARCHED: &str = "C#, markup, JSON, project, .resx and .proto files";

pub const TOOL: Tool = Tool {
    name: "search_source",
    title: "Search text",
    description: "Lines of the solution's C#, markup, JSON and project files that match. Unlike grep it \
                  names each one's enclosing symbol.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("pattern", Kind::Text, "Text to find").required(),
            Argument::switch("useRegex", "A regex"),
            Argument::switch("caseSensitive", "Match case"),
            Argument::switch("includeGenerated", "Add generated files"),
            Argument::new(
                "contextLines",
                Kind::Integer { min: 0, max: 10, default: Some(0) },
                "On each side",
            ),
        ],
        shared::SCOPE,
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[("total", "integer"), ("complete", "boolean"), ("matches", "array")],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let arguments = &call.arguments;
    let mut pattern = pattern(call)?;
    if call.preset() == Some(Preset::DotSight) {
        pattern = pattern.giving_every_match();
    }
    let context_lines = arguments.integer("contextLines").unwrap_or(0) as u32;
    let opened = call.open()?;
    let scope = Scope::of_project(&opened.snapshot, arguments.text("project"))?;
    let settings = opened.snapshot.settings_files();
    let matches = search_text(&scope, &settings, &pattern, context_lines, call.control)?;

    let include_generated = arguments.switch("includeGenerated");
    let (shown, generated): (Vec<_>, Vec<_>) =
        matches.found.iter().partition(|found| include_generated || !found.is_generated);
    let hidden = generated.iter().filter(|it| call.filters.keeps(parts::origin(it.location)));
    let entries = shown.iter().map(|&it| Entry::new(parts::origin(it.location), move || row(it)));
    let list = List::new("matches", ("matching line", "matching lines"), entries)
        .counting_files()
        .after_hiding("includeGenerated", hidden.count());
    let mut report = Report { lists: vec![list], ..Report::default() };
    parts::add_gaps(&mut report, &matches.gaps);

    // A caller who expects grep may be looking for text in other files.
    let mut searched =
        opened.snapshot.files().iter().chain(opened.snapshot.markup()).chain(&settings);
    let filter_keeps_any = searched
        .any(|file| call.filters.keeps(Origin { file: &file.relative_path, ..Origin::default() }));
    if !filter_keeps_any {
        report.notes.push(format!("`fileFilter` keeps no file of those searched: {SEARCHED}"));
        report.set("notSearched", true);
        report.complete = Some(false);
    } else if shown.is_empty() {
        report.notes.push(format!("searched: {SEARCHED}"));
    }
    call.answer(&opened, report)
}

pub fn pattern(call: &Call) -> Result<TextPattern, ToolError> {
    let written = call.arguments.text("pattern").unwrap_or_default();
    let is_regex = call.arguments.switch("useRegex");
    TextPattern::new(written, is_regex, call.arguments.switch("caseSensitive")).map_err(|error| {
        let hint = "Mend the regex, or leave `useRegex` off to find the text as it is.";
        ToolError { hint: hint.to_owned(), ..error.into() }
    })
}

fn row(found: &TextMatch) -> Row {
    let (at, source) = (found.location, found.location.snippet());
    let enclosing = found.enclosing().map(|entity| entity.selector());
    let context =
        || found.context.iter().map(|&(line, text)| (line, clip(text.trim(), WHOLE_LINE_BYTES)));
    let context_json: Value =
        context().map(|(line, text)| json!({"line": line, "source": text})).collect();
    let fields = json!({
        "endLine": found.end.line,
        "endColumn": found.end.column,
        "project": at.project,
        "generated": found.is_generated,
        "enclosing": enclosing,
        "match": found.text,
        "source": source,
        "context": context_json,
    });
    let json = parts::placed(at, fields);
    let mut lines: Vec<_> = context().map(|(line, text)| format!("{line}- {text}")).collect();
    let own = parts::columns([Some(format!("{}:{}", at.line, at.column)), enclosing, Some(source)]);
    lines.insert(found.context.partition_point(|&(line, _)| line < at.line), own);
    Row { headings: vec![at.file.to_owned()], text: lines.join("\n"), json }
}
