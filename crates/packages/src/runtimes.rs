//! A package's `runtimes/RID/lib` folders. Where one fits the system, its code runs, and `lib`
//! often only throws.

use std::path::Path;

use sharpsight_vfs::Vfs;

/// The runtime identifiers for which a package has managed code.
pub(crate) fn in_package(files: &Vfs, package: &Path) -> Vec<String> {
    let top = package.join("runtimes");
    let entries = files.list(&top).unwrap_or_default();
    let with_code = entries.iter().filter(|entry| files.is_dir(&top.join(&entry.name).join("lib")));
    with_code.map(|entry| entry.name.clone()).collect()
}

/// Those that fit this machine, the most particular first.
pub(crate) fn of_this_machine() -> Vec<String> {
    let systems: &[&str] = match std::env::consts::OS {
        "windows" => &["win"],
        "macos" => &["osx", "unix"],
        _ => &["linux", "unix"],
    };
    let processor = if std::env::consts::ARCH == "aarch64" { "arm64" } else { "x64" };
    let both =
        systems.iter().flat_map(|system| [format!("{system}-{processor}"), (*system).to_owned()]);
    both.chain(["any".to_owned()]).collect()
}
