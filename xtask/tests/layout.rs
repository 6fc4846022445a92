//! Holds the layout of the repository: which crate may use which, and that every file says its job.

use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

/// Every crate, with the crates of this workspace that it may depend on. Each lists only crates
/// that stand above it.
const LAYOUT: &[(&str, &str)] = &[
    ("vfs", ""),
    ("syntax", ""),
    ("markup", "syntax"),
    ("metadata", ""),
    ("project", "vfs metadata"),
    ("semantic", "syntax metadata"),
    ("generators", "vfs syntax project semantic"),
    ("workspace", "vfs syntax markup metadata project semantic generators"),
    ("navigation", "vfs syntax metadata project semantic generators workspace"),
    ("frameworks", "vfs syntax project semantic workspace navigation"),
    ("check", "vfs syntax project semantic generators workspace navigation"),
    ("edit", "vfs syntax project semantic generators workspace navigation frameworks check"),
    ("analysis", "vfs syntax project semantic workspace navigation frameworks check"),
    ("complexity", "vfs syntax project semantic workspace navigation frameworks"),
    ("hook", "vfs project workspace navigation check"),
    ("lsp", "vfs syntax workspace navigation check edit"),
    ("dotnet", "vfs project"),
    ("packages", "vfs metadata project navigation"),
    // The binary formats plain data, so it has no use for `semantic`.
    (
        "sharpsight",
        "vfs syntax metadata project workspace navigation frameworks check edit analysis \
         complexity hook lsp dotnet packages",
    ),
];

fn crates_folder() -> PathBuf {
    xtask::files::repository().join("crates")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    xtask::files::list(folder).unwrap()
}

/// The crates of this workspace that a manifest depends on for any target, by their folders' names.
/// Dependencies of tests do not count.
fn dependencies(manifest: &str) -> Vec<String> {
    let manifest: DocumentMut = manifest.parse().unwrap();
    let mut sections = vec![manifest.as_item()];
    if let Some(targets) = manifest.get("target").and_then(Item::as_table_like) {
        sections.extend(targets.iter().map(|(_, section)| section));
    }
    let mut found = Vec::new();
    for section in sections {
        for kind in ["dependencies", "build-dependencies"] {
            let Some(table) = section.get(kind).and_then(Item::as_table_like) else { continue };
            for (name, _) in table.iter() {
                if name.starts_with("sharpsight") || name == "xtask" {
                    found.push(name.trim_start_matches("sharpsight-").to_owned());
                }
            }
        }
    }
    found
}

/// Says what is wrong with a crate's dependencies, and how to mend it.
fn faults(name: &str, manifest: &str) -> Vec<String> {
    let Some((_, allowed)) = LAYOUT.iter().find(|(known, _)| *known == name) else {
        return vec![format!(
            "`{name}` is a new crate. Give it a row in LAYOUT in {}, below all that it uses, and \
             one in ARCHITECTURE.md.",
            file!()
        )];
    };
    let mut faults = Vec::new();
    for used in dependencies(manifest) {
        if !allowed.split_whitespace().any(|allowed| allowed == used) {
            faults.push(format!(
                "`{name}` may not depend on `{used}`. Move what it needs into a crate that both \
                 may use. If `{used}` stands above `{name}` in LAYOUT in {}, and the dependency \
                 suits their jobs in ARCHITECTURE.md, add it there instead.",
                file!()
            ));
        }
    }
    faults
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in entries(folder) {
        if entry.is_dir() {
            found.extend(rust_files(&entry));
        } else if entry.extension().is_some_and(|extension| extension == "rs") {
            found.push(entry);
        }
    }
    found
}

#[test]
fn crates_depend_only_on_what_the_layout_allows() {
    let mut found = Vec::new();
    for folder in entries(&crates_folder()) {
        let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) else { continue };
        found.extend(faults(&folder.file_name().unwrap().to_string_lossy(), &manifest));
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn the_layout_allows_only_crates_above() {
    for (position, (name, allowed)) in LAYOUT.iter().enumerate() {
        assert!(crates_folder().join(name).is_dir(), "`{name}` is gone: take it out of LAYOUT");
        for used in allowed.split_whitespace() {
            let is_above = LAYOUT[..position].iter().any(|(above, _)| *above == used);
            assert!(is_above, "`{used}` must stand above `{name}` in LAYOUT, since that uses it");
        }
    }
}

#[test]
fn a_forbidden_dependency_is_found_under_any_target_but_not_among_those_of_tests() {
    let manifest = "
        [dependencies]
        sharpsight-syntax.workspace = true
        [dev-dependencies]
        sharpsight-project.workspace = true
        [target.'cfg(windows)'.dependencies]
        sharpsight-vfs = { workspace = true }
    ";
    let found = faults("semantic", manifest);
    assert_eq!(found.len(), 1, "{found:?}");
    assert!(found[0].starts_with("`semantic` may not depend on `vfs`."), "{found:?}");
}

#[test]
fn every_source_file_starts_by_saying_its_job() {
    let mut lacking = Vec::new();
    for file in rust_files(&crates_folder()) {
        if !fs::read_to_string(&file).unwrap().starts_with("//! ") {
            lacking.push(file.display().to_string());
        }
    }
    assert!(
        lacking.is_empty(),
        "Start each of these files with a `//!` comment that says its one job:\n{}",
        lacking.join("\n")
    );
}
