//! Tests of loading. A fixture is text in which `//- path` starts each file.

mod against_msbuild;
mod bad_input;
mod discovery;
mod file_apps;
mod inputs;
mod kinds;
mod package_imports;
mod packages;
mod restores;
mod solutions;
mod switches;
mod targets;
mod with_sdk;

use std::path::{Path, PathBuf};

use sharpsight_vfs::{Overlay, Vfs, path};

use crate::{AssemblyReference, Compilation, LoadOptions, Solution};

fn root() -> PathBuf {
    std::path::absolute("/repo").unwrap()
}

/// The files of a fixture. `<Net8>` opens an SDK-style project for .NET 8.
fn files_of(fixture: &str) -> Vec<(String, String)> {
    let opening = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>"#;
    let fixture = fixture
        .replace("\r\n", "\n")
        .replace("<Net8/>", "<Net8></Net8>")
        .replace("<Net8>", opening)
        .replace("</Net8>", "</Project>");
    let files =
        fixture.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, "")));
    files.map(|(name, text)| (name.trim().to_owned(), text.to_owned())).collect()
}

fn overlay(fixture: &str) -> Overlay {
    files_of(fixture).into_iter().map(|(name, text)| (path::join(&root(), &name), text)).collect()
}

fn write_files(directory: &Path, fixture: &str) {
    for (name, text) in files_of(fixture) {
        let file = directory.join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
}

/// Options whose package cache is the fixture's folder `cache`.
fn options() -> LoadOptions {
    let environment =
        [("NUGET_PACKAGES".to_owned(), path::to_slashes(&root().join("cache")))].into();
    LoadOptions { environment, ..LoadOptions::default() }
}

fn load_from(files: Overlay, entry: &str, options: &LoadOptions) -> Solution {
    crate::load(&Vfs::in_memory(files), &path::join(&root(), entry), options).unwrap()
}

/// Loads the fixture's first file.
fn load(fixture: &str) -> Solution {
    load_from(overlay(fixture), &files_of(fixture)[0].0, &options())
}

fn load_folder(fixture: &str) -> Solution {
    load_from(overlay(fixture), ".", &options())
}

/// The compilation `Name`, or `Name(framework)` where the project has several.
fn get<'a>(solution: &'a Solution, wanted: &str) -> &'a Compilation {
    let found =
        solution.compilations.iter().find(|compilation| label(solution, compilation) == wanted);
    found.unwrap_or_else(|| panic!("there is no {wanted} in {solution:#?}"))
}

fn label(solution: &Solution, compilation: &Compilation) -> String {
    let name = &solution.project(compilation.project).name;
    match crate::dump_framework(solution, compilation) {
        "-" => name.clone(),
        framework => format!("{name}({framework})"),
    }
}

fn sorted(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut texts: Vec<_> = texts.collect();
    texts.sort();
    texts
}

fn files(compilation: &Compilation) -> Vec<String> {
    sorted(compilation.files.iter().map(|file| path::relative(&root(), file)))
}

fn markup(compilation: &Compilation) -> Vec<String> {
    sorted(compilation.markup_files.iter().map(|file| path::relative(&root(), &file.path)))
}

fn references(solution: &Solution, name: &str) -> Vec<String> {
    sorted(
        get(solution, name)
            .project_references
            .iter()
            .map(|to| label(solution, solution.compilation(to.compilation))),
    )
}

fn assemblies(compilation: &Compilation) -> Vec<String> {
    sorted(compilation.assembly_references.iter().map(|reference| match reference {
        AssemblyReference::File { path, .. } => path::relative(&root(), path),
        AssemblyReference::Embedded { framework, pack, .. } => {
            format!("{} {pack:?}", framework.moniker())
        }
    }))
}

/// Each package as `name version`, with `?` after a missing one.
fn packages(compilation: &Compilation) -> Vec<String> {
    let packages = compilation.packages.iter();
    packages
        .map(|each| {
            format!("{} {}{}", each.name, each.version, if each.is_missing() { "?" } else { "" })
        })
        .collect()
}

fn codes(solution: &Solution) -> Vec<&'static str> {
    solution.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

fn defines(compilation: &Compilation, symbol: &str) -> bool {
    compilation.defines.iter().any(|own| own == symbol)
}

fn usings(compilation: &Compilation) -> &str {
    compilation.global_usings.as_ref().map_or("", |source| &source.text)
}
