//! Finds the package or assembly that a call names, with or without a solution.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sharpsight_dotnet::{Sdk, restore_package};
use sharpsight_navigation::Scope;
use sharpsight_packages::{Library, Locator, Request};
use sharpsight_project::{LoadOptions, package_cache};
use sharpsight_vfs::path;
use sharpsight_workspace::{Opened, Snapshot};
use tempfile::TempDir;

use super::jobs::Job;
use crate::error::ToolError;
use crate::server::Call;

const RESTORE_TIMEOUT: Duration = Duration::from_secs(120);

/// Gives `None` where the call names no solution and none is found.
pub fn open(call: &Call) -> Result<Option<Opened>, ToolError> {
    let is_needed = call.arguments.text("solution").or(call.arguments.text("project")).is_some();
    if is_needed { call.open().map(Some) } else { Ok(call.open().ok()) }
}

pub fn locator<'s>(call: &Call, snapshot: Option<&'s Snapshot>) -> Result<Locator<'s>, ToolError> {
    let files = call.workspaces().files().fresh();
    let cache =
        package_cache(&files, &LoadOptions::from_environment(), base_folder(call, snapshot));
    let mut locator = Locator { files, compilations: Vec::new(), cache, installation: None };
    if let Some(snapshot) = snapshot {
        let solution = snapshot.solution();
        for id in Scope::of_project(snapshot, call.arguments.text("project"))?.compilations() {
            locator.compilations.extend(solution.compilations.get(id.0 as usize));
        }
        locator.installation = solution.packs_folder.as_deref().and_then(Path::parent);
    }
    Ok(locator)
}

fn base_folder<'a>(call: &'a Call, snapshot: Option<&'a Snapshot>) -> &'a Path {
    snapshot.map_or(call.workspaces().start(), |snapshot| &snapshot.solution().directory)
}

/// A library, whose files last as long as this does.
pub struct Found {
    pub library: Library,
    /// The restore that fetched it into a temporary folder, if one did.
    _restore: Option<Arc<Job<TempDir>>>,
}

impl From<Library> for Found {
    fn from(library: Library) -> Self {
        Self { library, _restore: None }
    }
}

/// Finds a file, or else a package or assembly on this machine, or else restores a package.
pub fn find(
    call: &Call,
    snapshot: Option<&Snapshot>,
    locator: &Locator,
    mut request: Request,
) -> Result<Found, ToolError> {
    let file = path::join(base_folder(call, snapshot), request.name);
    if path::has_extension(&file, "dll") || path::has_extension(&file, "exe") {
        if locator.files.is_file(&file) || request.name.contains(['/', '\\']) {
            check_readable(call, locator, &file)?;
            return Ok(locator.file(&file, "file")?.into());
        }
        // `Serilog.dll`, where there is no such file, means the assembly `Serilog`.
        request.name = &request.name[..request.name.len() - ".dll".len()];
    }
    let version = request.version.or(locator.used_version(request.name));
    let is_own =
        locator.compilations.iter().any(|it| it.assembly_name.eq_ignore_ascii_case(request.name));
    if is_own && version.is_none() {
        return Err(ToolError::new(
            "source_project",
            format!("{} is built from source in this solution", request.name),
            "Read it with find_symbols and inspect_file, or give the `version` of its package.",
        ));
    }
    match (locator.find(request)?, snapshot) {
        (Some(library), _) => Ok(library.into()),
        (None, Some(snapshot)) if !call.is_read_only() => restore(call, snapshot, request, version),
        (None, _) => Err(not_found(
            request,
            "Give an exact name or the path of a .dll. Nothing is restored without a solution, or \
             under --read-only.",
        )),
    }
}

/// Unless there is a `--root`, an assembly that the solution could use may lie anywhere.
fn check_readable(call: &Call, locator: &Locator, file: &Path) -> Result<(), ToolError> {
    let workspaces = call.workspaces();
    if workspaces.files().root().is_none() && locator.knows(file) {
        return Ok(());
    }
    Ok(workspaces.check_inside(call.arguments.text("solution"), file, call.control)?)
}

/// Fetches a package from the solution's feeds into a temporary folder.
fn restore(
    call: &Call,
    snapshot: &Snapshot,
    request: Request,
    version: Option<&str>,
) -> Result<Found, ToolError> {
    let sdk = Sdk::of(snapshot.solution()).map_err(|error| not_found(request, error.hint))?;
    let folder = snapshot.solution().directory.clone();
    let name = request.name.to_owned();
    let version = version.map(str::to_owned);
    let job = Job::start(RESTORE_TIMEOUT, move |supervisor| {
        restore_package(&sdk, &folder, &name, version.as_deref(), supervisor)
    });
    let cache = job.finish(call.control)?.path().join("packages");
    let locator = Locator {
        files: call.workspaces().files().fresh(),
        compilations: Vec::new(),
        cache: Some(cache),
        installation: None,
    };
    let Some(library) = locator.find(request)? else {
        return Err(not_found(request, "The restore gave another version."));
    };
    Ok(Found { library: Library { origin: "temporary restore", ..library }, _restore: Some(job) })
}

fn not_found(request: Request, hint: &str) -> ToolError {
    let message = format!("{} is neither in the solution nor in the package cache", request.name);
    ToolError::new("package_not_found", message, hint)
}
