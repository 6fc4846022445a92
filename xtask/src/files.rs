//! File operations whose errors name the path.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The root of the sharpsight repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the repository")
}

/// A folder for what is slow to make and can be made again.
pub fn cache() -> Result<PathBuf> {
    let configured =
        std::env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    configured
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .context("set XDG_CACHE_HOME or HOME")
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read(path)?).with_context(|| format!("{} is not UTF-8", path.display()))
}

/// Also creates the folder.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(path, contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// A folder's entries, sorted.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// The files under a folder, relative to it and sorted, leaving out folders with the `skipped`
/// names. Links to folders are not followed, nor are caches such as Cargo's `target` entered.
pub fn walk(root: &Path, skipped: &[&str]) -> Result<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = pending.pop() {
        for path in list(&folder)? {
            if path.is_file() {
                found.push(path.strip_prefix(root)?.to_owned());
            } else if !path.is_symlink()
                && path.is_dir()
                && !skipped.contains(&name(&path))
                && !path.join("CACHEDIR.TAG").exists()
            {
                pending.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}

pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for file in walk(from, &[])? {
        write(&to.join(&file), read(&from.join(&file))?)?;
    }
    Ok(())
}

/// Makes other threads and processes wait to fill the same folder, until the result is dropped.
pub fn lock(folder: &Path) -> Result<fs::File> {
    let path = folder.join("lock");
    write(&path, "")?;
    let file = fs::File::open(&path)?;
    file.lock().with_context(|| format!("cannot lock {}", path.display()))?;
    Ok(file)
}
