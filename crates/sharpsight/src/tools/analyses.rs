//! What the complexity tools share: making a snapshot within the root, and keeping the last few.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use sharpsight_complexity::snapshot::Snapshot;
use sharpsight_complexity::{Options, analyze, to_json};
use sharpsight_navigation::Scope;
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Opened, Workspaces};

use super::parts;
use crate::answer::Report;
use crate::error::ToolError;
use crate::peers::Preset;
use crate::server::Call;

const MAX_KEPT: usize = 4;
/// The bytes of all kept snapshots, and of one that is read: under the `complexity` preset, and
/// otherwise.
const SMALL_STORE_BYTES: usize = 16 << 20;
const LARGE_BYTES: usize = 512 << 20;

pub struct Analysis {
    pub id: String,
    pub snapshot: Snapshot,
    bytes: usize,
}

static KEPT: Mutex<VecDeque<Arc<Analysis>>> = Mutex::new(VecDeque::new());

pub fn outside(name: &str) -> ToolError {
    ToolError::new(
        "outside_root",
        format!("`{name}` lies outside the root"),
        "Give a path inside it, or start sharpsight with a --root that holds it.",
    )
}

/// The error with each absolute path cut down to its last part.
pub fn without_paths(error: ToolError) -> ToolError {
    ToolError { message: shorten_paths(&error.message), hint: shorten_paths(&error.hint), ..error }
}

fn shorten_paths(text: &str) -> String {
    let is_absolute = |word: &str| {
        word.trim_start_matches(['`', '"', '(']).starts_with(['/', '\\']) || path::has_drive(word)
    };
    let word = |word: &str| {
        if is_absolute(word) {
            format!("…/{}", word.rsplit(['/', '\\']).next().unwrap_or_default())
        } else {
            word.to_owned()
        }
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// One sentence for each project and source file that did not load, in `project` or else in the
/// whole solution. They are stored in snapshots, and so hold no absolute path.
pub fn not_loaded(opened: &Opened, project: Option<&Path>) -> Result<Vec<String>, ToolError> {
    let scope = Scope::of_project(&opened.snapshot, project.map(path::to_slashes).as_deref())?;
    let mut failures: Vec<_> =
        scope.load_failures().iter().map(|failure| shorten_paths(failure)).collect();
    if failures.is_empty() && scope.compilations().is_empty() {
        failures.push("there is no C# project to analyze".to_owned());
    }
    Ok(failures)
}

/// Says nothing when everything loaded, since an analysis makes no claim to be complete.
pub fn note_not_loaded(report: &mut Report, not_loaded: &[String]) {
    if !not_loaded.is_empty() {
        parts::add_gaps(report, not_loaded);
    }
}

/// A project of the default solution is analyzed there, where its references are known. Also gives
/// that project.
pub fn open(
    workspaces: &Workspaces,
    written: Option<&str>,
    solution: Option<&str>,
    control: &Control,
) -> Result<(Opened, Option<PathBuf>), ToolError> {
    let Some(written) = written.map(str::trim) else {
        return Ok((workspaces.open(solution, &[], control)?, None));
    };
    let (files, from_start) = (workspaces.files().fresh(), path::join(workspaces.start(), written));
    let readings =
        || workspaces.readings(solution, written, control).map(|it| it.1).unwrap_or_default();
    let file = files
        .find(&from_start)
        .or_else(|| readings().iter().find_map(|it| files.find(it)))
        .unwrap_or(from_start);
    files.check_root(&file).map_err(|_| outside("path"))?;
    let opened = workspaces.open(Some(&path::to_slashes(&file)), &[], control)?;
    Ok((opened, path::has_extension(&file, "csproj").then_some(file)))
}

/// The folder that the snapshot's paths start from, and the snapshot.
pub fn fresh(call: &Call) -> Result<(PathBuf, Snapshot), ToolError> {
    let (opened, project) = open(
        call.workspaces(),
        call.arguments.text("path"),
        call.arguments.text("solution"),
        call.control,
    )?;
    let base = call.path_base().unwrap_or(&opened.snapshot.solution().directory);
    let options = Options {
        projects: project.as_deref().into_iter().collect(),
        not_loaded: not_loaded(&opened, project.as_deref())?,
        ..Options::new(base)
    };
    Ok((base.to_owned(), analyze(&opened.snapshot, &options, call.control)?))
}

/// Gives its text too, and whether it is small enough to be kept.
pub fn keep(call: &Call, snapshot: Snapshot) -> (Arc<Analysis>, String, bool) {
    let text = to_json(&snapshot);
    let id = format!(
        "sha256:{}",
        Sha256::digest(&text).iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    );
    let analysis = Arc::new(Analysis { id, snapshot, bytes: text.len() });
    let most =
        if call.preset() == Some(Preset::Complexity) { SMALL_STORE_BYTES } else { LARGE_BYTES };
    let mut kept = KEPT.lock();
    if analysis.bytes <= most {
        kept.retain(|it| it.id != analysis.id);
        kept.push_back(analysis.clone());
        while kept.len() > MAX_KEPT || kept.iter().map(|it| it.bytes).sum::<usize>() > most {
            kept.pop_front();
        }
    }
    let is_kept = analysis.bytes <= most;
    (analysis, text, is_kept)
}

pub fn kept(id: &str) -> Result<Arc<Analysis>, ToolError> {
    let found = KEPT.lock().iter().find(|it| it.id == id.trim()).cloned();
    found.ok_or_else(|| {
        ToolError::new(
            "analysis_not_found",
            format!(
                "that analysisId is unknown or has been evicted: the server keeps its last \
                 {MAX_KEPT}"
            ),
            "Run analyze_project again.",
        )
    })
}

/// `name` is what the error calls the file.
pub fn read(
    workspaces: &Workspaces,
    base: &Path,
    written: &str,
    name: &str,
) -> Result<Snapshot, ToolError> {
    let (files, file) = (workspaces.files().fresh(), path::join(base, written.trim()));
    let invalid = |code, why: String| {
        ToolError::new(
            code,
            format!("`{name}` cannot be compared: {why}"),
            "Give a snapshot that analyze_project or `sharpsight analyze --format json` wrote.",
        )
    };
    files.check_root(&file).map_err(|_| outside(name))?;
    let size = files
        .stamp(&file)
        .filter(|_| files.is_file(&file))
        .ok_or_else(|| invalid("file_not_found", "there is no such file".to_owned()))?
        .size;
    let most = workspaces.limits().max_bytes.unwrap_or(LARGE_BYTES as u64);
    if size > most {
        return Err(invalid(
            "snapshot_too_large",
            format!("it has {size} bytes, and --max-input-bytes is {most}"),
        ));
    }
    let bytes = std::fs::read(&file)
        .map_err(|error| invalid("file_unreadable", error.kind().to_string()))?;
    Snapshot::parse(&sharpsight_vfs::decode(&bytes).text)
        .map_err(|why| invalid("invalid_snapshot", why))
}

pub fn is_snapshot(text: &str) -> bool {
    Snapshot::parse(text).is_ok()
}
