//! Finds the package or assembly that a call names, with or without a solution.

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

/// None where the call names no solution and none is found.
pub fn open(call: &Call) -> Result<Option<Opened>, ToolError> {
    let is_needed = call.arguments.text("solution").or(call.arguments.text("project")).is_some();
    if is_needed { call.open().map(Some) } else { Ok(call.open().ok()) }
}

pub fn locator<'s>(call: &Call, snapshot: Option<&'s Snapshot>) -> Result<Locator<'s>, ToolError> {
    let (files, solution) = (call.workspaces().files().fresh(), snapshot.map(Snapshot::solution));
    let scope = snapshot
        .map(|snapshot| Scope::of_project(snapshot, call.arguments.text("project")))
        .transpose()?;
    let compilations = scope
        .iter()
        .flat_map(Scope::compilations)
        .filter_map(|id| solution?.compilations.get(id.0 as usize))
        .collect();
    let cache = package_cache(
        &files,
        &LoadOptions::from_environment(),
        solution.map_or(call.workspaces().start(), |it| &it.directory),
    );
    Ok(Locator {
        files,
        compilations,
        cache,
        installation: solution.and_then(|it| it.packs_folder.as_ref()?.parent()),
    })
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

pub fn find(
    call: &Call,
    snapshot: Option<&Snapshot>,
    locator: &Locator,
    request: Request,
) -> Result<Found, ToolError> {
    let solution = snapshot.map(Snapshot::solution);
    let file =
        path::join(solution.map_or(call.workspaces().start(), |it| &it.directory), request.name);
    let is_file_name = path::has_extension(&file, "dll") || path::has_extension(&file, "exe");
    if is_file_name && (locator.files.is_file(&file) || request.name.contains(['/', '\\'])) {
        let inside =
            call.workspaces().check_inside(call.arguments.text("solution"), &file, call.control);
        if call.workspaces().files().root().is_some() || !locator.knows(&file) {
            inside?;
        }
        return Ok(locator.file(&file, "file")?.into());
    }
    let request = Request {
        name: if is_file_name {
            &request.name[..request.name.len() - ".dll".len()]
        } else {
            request.name
        },
        ..request
    };
    let is_own =
        locator.compilations.iter().any(|it| it.assembly_name.eq_ignore_ascii_case(request.name));
    if is_own && request.version.or(locator.used_version(request.name)).is_none() {
        let message = format!("{} is built from source in this solution", request.name);
        return Err(ToolError::new(
            "source_project",
            message,
            "Read it with find_symbols and inspect_file, or give the `version` of its package.",
        ));
    }
    if let Some(library) = locator.find(request)? {
        return Ok(library.into());
    }
    let absent = |hint| {
        ToolError::new(
            "package_not_found",
            format!("{} is neither in the solution nor in the package cache", request.name),
            hint,
        )
    };
    let Some(solution) = solution.filter(|_| !call.is_read_only()) else {
        return Err(absent(
            "Give an exact name or the path of a .dll. Nothing is restored without a solution, or \
             under --read-only.",
        ));
    };
    let sdk = Sdk::of(solution).map_err(|error| absent(error.hint))?;
    let (folder, name) = (solution.directory.clone(), request.name.to_owned());
    let version = request.version.or(locator.used_version(request.name)).map(str::to_owned);
    let job = Job::start(RESTORE_TIMEOUT, move |supervisor| {
        restore_package(&sdk, &folder, &name, version.as_deref(), supervisor)
    });
    let cache = Some(job.finish(call.control)?.path().join("packages"));
    let restored = Locator {
        files: locator.files.fresh(),
        compilations: Vec::new(),
        cache,
        installation: None,
    }
    .find(request)?;
    restored
        .map(|library| Found {
            library: Library { origin: "temporary restore", ..library },
            _restore: Some(job),
        })
        .ok_or_else(|| absent("The restore gave another version."))
}
