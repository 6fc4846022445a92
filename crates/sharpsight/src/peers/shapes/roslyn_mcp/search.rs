//! `search_code`, which searches the files of a folder whether or not a project holds them.

use std::cell::OnceCell;

use serde_json::json;
use sharpsight_navigation::WHOLE_LINE_BYTES;
use sharpsight_syntax::LineIndex;
use sharpsight_vfs::path;

use super::{files_below, folder};
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip};
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::{files, parts, search_source};

struct Match {
    file: String,
    line: u32,
    source: String,
}

/// `includeExtensions` is a list such as `.cs,.json`, or `*`. Without it, C# is searched.
pub fn in_folder(call: &Call) -> Result<Output, ToolError> {
    let pattern = search_source::pattern(call)?;
    let base = call.open()?.snapshot.solution().directory.clone();
    let top = match call.their_text("directoryPath") {
        Some(written) => folder(call, written)?.ok_or_else(|| {
            let hint = "Give an absolute path, or one that is relative to the solution's folder.";
            ToolError::new("file_not_found", format!("there is no folder {written}"), hint)
        })?,
        None => base.clone(),
    };
    let listed = call.their_text("includeExtensions").unwrap_or(".cs").split([',', ';', ' ']);
    let extensions: Vec<_> =
        listed.map(|it| it.trim_start_matches(['*', '.'])).filter(|it| !it.is_empty()).collect();
    let mut paths = files_below(call, &top);
    paths.retain(|file| {
        extensions.is_empty() || extensions.iter().any(|it| path::has_extension(file, it))
    });

    let (disk, mut found, mut gaps) = (call.workspaces().files().fresh(), Vec::new(), Vec::new());
    for file in &paths {
        call.control.check()?;
        let name = path::relative(&base, file);
        let text = match disk.read_source(file) {
            Ok(read) if read.text.contains('\0') => continue,
            Ok(read) => read.text,
            Err(error) => {
                gaps.push(format!("{name} was not read: {error}"));
                continue;
            }
        };
        let index = OnceCell::new();
        let lines = || index.get_or_init(|| LineIndex::new(text.as_str()));
        for (line, _) in pattern.ranges_in(&text, lines)? {
            let source = lines().line_span(line).map_or("", |span| text[span.range()].trim());
            let source = clip(source, WHOLE_LINE_BYTES).into_owned();
            found.push(Match { file: name.clone(), line, source });
        }
    }

    let entries = found.iter().map(|it| {
        Entry::new(Origin { file: &it.file, ..Origin::default() }, move || Row {
            headings: vec![it.file.clone()],
            text: format!("{} {}", it.line, it.source),
            json: json!({"file": it.file, "line": it.line, "source": it.source}),
        })
    });
    let list = List::new("matches", ("matching line", "matching lines"), entries).counting_files();
    let mut report = Report { lists: vec![list], ..Report::default() };
    parts::add_gaps(&mut report, &gaps);
    let version = files::version(found.iter().flat_map(|it| [&*it.file, &*it.source]));
    with_their_arguments(call)?.answer_from_files(report, &version)
}

/// The call as `next` must repeat it. Without the preset, `directoryPath` stands for `fileFilter`.
fn with_their_arguments<'c>(call: &Call<'c>) -> Result<Call<'c>, ToolError> {
    let is_filtered = call.their_text("directoryPath").is_some();
    let mut repeated = call.without_arguments(if is_filtered { &["fileFilter"] } else { &[] })?;
    for name in ["directoryPath", "includeExtensions"] {
        if let Some(value) = call.their_text(name) {
            repeated = repeated.with_argument(name, value)?;
        }
    }
    Ok(repeated)
}
