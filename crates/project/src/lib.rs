//! Solutions, MSBuild evaluation, restore assets and framework packs: each project's compiler inputs.

mod dump;
mod model;

use std::path::Path;

pub use dump::{dump_framework, dump_projects};
pub use model::*;
use sharpsight_vfs::Vfs;

/// Finds what to load for work in the folder `start`.
pub fn discover(_vfs: &Vfs, start: &Path, _options: &LoadOptions) -> Result<Discovery, LoadError> {
    Err(LoadError { code: "unsupported", message: format!("{} cannot be searched yet", start.display()) })
}

/// Loads a `.sln`, `.slnx`, `.slnf`, `.csproj`, a folder or a lone `.cs` file. `path` is absolute.
pub fn load(_vfs: &Vfs, path: &Path, _options: &LoadOptions) -> Result<Solution, LoadError> {
    Err(LoadError { code: "unsupported", message: format!("{} cannot be loaded yet", path.display()) })
}
