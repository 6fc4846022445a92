//! Holds each model of a generator to what the real package declares.
//!
//! A test fills a checkout, by [`fixture`] or by writing files, and calls [`compare`].

mod json;
mod listing;
mod polysharp;
mod protobuf;
mod resx;
mod sdk;
mod toolkit;
mod unmodelled;
mod uses;

use std::collections::BTreeSet;
use std::sync::Arc;

use regex::Regex;
use serde_json::json;
use sharpsight_project::LoadOptions;
use sharpsight_semantic::{CompilationId, CompilationInput, FileId, Model};
use sharpsight_syntax::{ParseOptions, Tree};
use sharpsight_vfs::{Vfs, path};
use sharpsight_workspace::{Control, Options, Snapshot, Workspaces};

use self::listing::{Listed, declared_in};
use crate::harness::Checkout;

/// A copy of `tests/fixtures/generators/NAME` that restores real packages. `None` means that the
/// test is skipped.
pub fn fixture(name: &str) -> Option<Checkout> {
    let checkout = Checkout::with_packages()?;
    let source = xtask::files::repository().join("crates/sharpsight/tests/fixtures/generators");
    let source = source.join(name);
    for file in xtask::files::walk(&source, &["bin", "obj"]).unwrap() {
        checkout.write(file.to_str().unwrap(), std::fs::read(source.join(&file)).unwrap());
    }
    Some(checkout)
}

/// Restores the checkout and confirms that it has no error and no name in doubt. Then builds it,
/// and confirms that the models declared just what the build generated into the intermediate
/// folders, and that this output brings no error either.
///
/// `plumbing` names what the models may leave out. Each is a regular expression that is searched
/// for in documentation ids, such as `\.__Helper_`, and each must be needed. Types that are local
/// to a file need not be named. The result is the snapshot from before the build.
#[track_caller]
pub fn compare(checkout: &Checkout, plumbing: &[&str]) -> Arc<Snapshot> {
    checkout.dotnet(&["restore"]);
    check_is_sound(checkout, "before the build");

    let unbuilt = open(checkout);
    let ours = modelled_symbols(&unbuilt);
    assert!(!ours.is_empty(), "no model declares anything");
    checkout.dotnet(&["build", "--no-restore", "-p:EmitCompilerGeneratedFiles=true"]);
    let theirs = generated_symbols(&unbuilt);

    let faults = differences(&ours, &theirs, plumbing);
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
    check_is_sound(checkout, "after the build");
    unbuilt
}

#[track_caller]
fn check_is_sound(checkout: &Checkout, when: &str) {
    let answer = checkout.call("get_diagnostics", json!({"mode": "quick"}));
    // A warning that the package's own suppressor lifts is listed as possible.
    let counts = answer.lines().next().unwrap_or_default().split(", ");
    let counts: Vec<_> = counts.filter(|count| !count.contains("possible warning")).collect();
    assert_eq!(counts, ["0 errors"], "{when}:\n{answer}");
}

fn open(checkout: &Checkout) -> Arc<Snapshot> {
    let options = Options {
        working_directory: checkout.root().to_owned(),
        load: LoadOptions { no_sdk: false, ..LoadOptions::from_environment() },
        ..Options::default()
    };
    Workspaces::new(Vfs::disk(), options).open(None, &[], &Control::default()).unwrap().snapshot
}

fn is_modelled(snapshot: &Snapshot, file: FileId) -> bool {
    snapshot.source(file).derivation.is_some()
}

fn modelled_symbols(snapshot: &Snapshot) -> BTreeSet<Listed> {
    let model = snapshot.model();
    let mut symbols = BTreeSet::new();
    for file in model.compilation_ids().flat_map(|id| snapshot.files_of(id)) {
        if is_modelled(snapshot, file) {
            let source = snapshot.source(file);
            let parsed = sharpsight_syntax::parse(source.text.clone(), &ParseOptions::default());
            assert!(parsed.errors().is_empty(), "{:?} in\n{}", parsed.errors(), source.text);
            symbols.extend(declared_in(model, file));
        }
    }
    symbols
}

/// The symbols that the build's output declares, when it takes the place of the modelled files.
fn generated_symbols(unbuilt: &Snapshot) -> BTreeSet<Listed> {
    let (model, generated) = with_build_output(unbuilt);
    generated.into_iter().flat_map(|file| declared_in(&model, file)).collect()
}

/// The symbols with the build's output in place of the modelled files, and that output's files.
fn with_build_output(unbuilt: &Snapshot) -> (Model, Vec<FileId>) {
    let (mut inputs, mut generated) = (Vec::new(), Vec::new());
    for compilation in unbuilt.model().compilation_ids() {
        let input = unbuilt.model().input(compilation);
        let mut files = Vec::new();
        for (file, outline) in unbuilt.files_of(compilation).zip(&input.files) {
            if !is_modelled(unbuilt, file) {
                files.push(outline.clone());
            }
        }
        for outline in build_output(unbuilt, compilation) {
            generated.push(FileId { compilation, index: files.len() as u32 });
            files.push(Arc::new(outline));
        }
        inputs.push(CompilationInput { files, ..input.clone() });
    }
    (Model::new(inputs), generated)
}

/// The C# files in a compilation's intermediate folder, but for those that the snapshot has from
/// the project, such as that of the global usings.
fn build_output(unbuilt: &Snapshot, id: CompilationId) -> Vec<Tree> {
    let compilation = &unbuilt.solution().compilations[id.0 as usize];
    let options = ParseOptions { defines: compilation.defines.clone(), ..ParseOptions::default() };
    let mut outlines = Vec::new();
    for relative in xtask::files::walk(&compilation.intermediate_directory, &[]).unwrap() {
        let file = compilation.intermediate_directory.join(relative);
        let is_known = |known| !is_modelled(unbuilt, known) && unbuilt.source(known).path == file;
        if path::has_extension(&file, "cs") && !unbuilt.files_of(id).any(is_known) {
            let text = sharpsight_vfs::decode(&std::fs::read(file).unwrap()).text;
            outlines.push(sharpsight_syntax::outline(text, &options));
        }
    }
    outlines
}

/// One line for each difference, in order of the symbols, so that the two forms of one symbol stand
/// together.
fn differences(
    ours: &BTreeSet<Listed>,
    theirs: &BTreeSet<Listed>,
    plumbing: &[&str],
) -> Vec<String> {
    let patterns: Vec<_> = plumbing.iter().map(|pattern| Regex::new(pattern).unwrap()).collect();
    let mut faults = Vec::new();
    for symbol in ours.union(theirs) {
        let is_plumbing = patterns.iter().any(|pattern| pattern.is_match(&symbol.id));
        if !theirs.contains(symbol) {
            faults.push(format!("only the model:   {symbol}"));
        } else if !ours.contains(symbol) && !is_plumbing {
            faults.push(format!("only the package: {symbol}"));
        } else if ours.contains(symbol) && symbol.has_unknown_type {
            faults.push(format!("has an unknown type: {symbol}"));
        }
    }
    for pattern in &patterns {
        if !theirs.difference(ours).any(|symbol| pattern.is_match(&symbol.id)) {
            faults.push(format!("no symbol that the model leaves out matches `{pattern}`"));
        }
    }
    faults
}
