//! Where sharpsight keeps what it can make again.

use std::path::PathBuf;

use sharpsight_project::LoadOptions;

/// A relative path would lead into whatever folder the program was started in, and is ignored.
pub fn cache_folder(options: &LoadOptions) -> Option<PathBuf> {
    let folder = |name| options.variable(name).map(PathBuf::from).filter(|it| it.is_absolute());
    let usual = || {
        if cfg!(windows) {
            folder("LOCALAPPDATA").or_else(|| Some(folder("USERPROFILE")?.join(r"AppData\Local")))
        } else if cfg!(target_os = "macos") {
            Some(folder("HOME")?.join("Library/Caches"))
        } else {
            folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")))
        }
    };
    folder("SHARPSIGHT_CACHE_DIR").or_else(|| Some(usual()?.join("sharpsight")))
}
