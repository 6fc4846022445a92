//! The diagnostics of `src/check/rules`, with one file for each family there.
//!
//! A test passes some C# to [`check`]. Under each line that has a problem, a comment points at
//! where the problem starts, and gives its code and message. A warning has `warning` before its
//! code.
//!
//! ```text
//! class Cart { int Total() => missing; }
//! //                          ^ CS0103 nothing named missing is in scope
//! ```
//!
//! The test fails on a problem that is missing and on one that is not annotated, so the valid code
//! in a fixture tests that the rules keep quiet.
//!
//! A fixture is a .NET 10 library that allows unsafe code, or a program if it has top-level
//! statements. Lines at its start change that: `//@ language 9`, `//@ docs` to check doc comments,
//! `//@ safe` to forbid unsafe code, `//@ netstandard` for .NET Standard 2.0, and `//@ incomplete`
//! for a project that misses a package.

mod attributes;
mod declarations;
mod expressions;
mod features;
mod inheritance;
mod nullability;
mod statements;
mod values;
mod variables;

use std::sync::Arc;

use sharpsight_metadata::embedded::Framework;
use sharpsight_semantic::{CompilationId, CompilationInput, FileId, Model, Severity};
use sharpsight_syntax::{Kind, LanguageVersion, LineColumn, ParseOptions, Tree, outline};

use crate::fixture::{annotations, compilation, on_large_stack};

/// A problem that is annotated, or one that is reported.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    line: u32,
    column: u32,
    text: String,
}

impl Finding {
    fn new(at: LineColumn, text: String) -> Self {
        Self { line: at.line, column: at.column, text }
    }
}

#[track_caller]
fn check(code: &str) {
    save_for_roslyn(code);
    let differences = differences(code);
    assert!(differences.is_empty(), "\n{differences}");
}

/// A test in `xtask/tests/with_sdk.rs` has Roslyn confirm the annotations of each saved fixture.
#[track_caller]
fn save_for_roslyn(code: &str) {
    if let Some(folder) = std::env::var_os("SAVE_FIXTURES_IN") {
        let caller = std::panic::Location::caller();
        let name = format!("{}-{}", caller.file().replace(['/', '\\'], "-"), caller.line());
        let folder = std::path::Path::new(&folder).join(name);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("Fixture.cs"), code).unwrap();
    }
}

/// Shows each problem that is only annotated or only reported, under its line of code.
fn differences(code: &str) -> String {
    let mut shown = String::new();
    let mut show = |heading: &str, finding: &Finding| {
        let line = code.lines().nth(finding.line as usize - 1).unwrap_or_default();
        let padding = " ".repeat((finding.column as usize).saturating_sub(3));
        shown += &format!("{heading}:\n{line}\n//{padding}^ {}\n", finding.text);
    };
    on_large_stack(|| {
        let input = project_of(code);
        let tree = Arc::clone(&input.files[0]);
        assert_eq!(tree.errors(), [], "the declarations of the fixture must parse");
        let mut reported = reported(&Model::new(vec![input]), &tree);
        for (at, text) in annotations(&tree) {
            let annotated = Finding::new(at, text.to_owned());
            match reported.iter().position(|finding| *finding == annotated) {
                Some(position) => drop(reported.remove(position)),
                None => show("not reported", &annotated),
            }
        }
        for finding in &reported {
            show("not annotated", finding);
        }
    });
    shown
}

/// The project that holds a fixture, with the settings of its `//@` lines.
fn project_of(code: &str) -> CompilationInput {
    let mut input = compilation("App", Framework::Net10, "");
    input.allows_unsafe = true;
    input.has_missing_references = false;
    for setting in code.lines().filter_map(|line| line.strip_prefix("//@ ")) {
        match setting.split(' ').collect::<Vec<_>>()[..] {
            ["language", version] => {
                input.language_version = LanguageVersion::parse(version).unwrap();
            }
            ["docs"] => input.checks_doc_comments = true,
            ["netstandard"] => {
                input.references = compilation("App", Framework::NetStandard20, "").references;
            }
            ["safe"] => input.allows_unsafe = false,
            ["incomplete"] => input.has_missing_references = true,
            _ => panic!("{setting} is no setting of a fixture"),
        }
    }
    let options = ParseOptions { language_version: input.language_version, defines: Vec::new() };
    let tree = outline(code, &options);
    input.is_program = tree.root().children().any(|node| node.kind() == Kind::GlobalStatement);
    input.files = vec![Arc::new(tree)];
    input
}

fn reported(model: &Model, tree: &Tree) -> Vec<Finding> {
    let file = FileId { compilation: CompilationId(0), index: 0 };
    let mut faults = model.declaration_faults(file, tree);
    for site in model.bodies(file, tree) {
        faults.extend(model.check_body(tree, &site, None).faults);
    }
    let mut findings = Vec::new();
    for fault in faults {
        let severity = if fault.severity() == Severity::Warning { "warning " } else { "" };
        let text = format!("{severity}{} {}", fault.id(), fault.message(model));
        findings.push(Finding::new(tree.line_index().line_column(fault.span.start), text));
    }
    findings.sort();
    findings
}

#[test]
fn a_missing_and_an_extra_problem_both_fail_a_test() {
    let code = "
class Cart { int Total() => missing; }
//                          ^ CS0103 other words
";
    let expected = "\
not reported:
class Cart { int Total() => missing; }
//                          ^ CS0103 other words
not annotated:
class Cart { int Total() => missing; }
//                          ^ CS0103 nothing named missing is in scope
";
    assert_eq!(differences(code), expected);
}

#[test]
fn a_body_that_does_not_parse_has_its_syntax_errors_and_at_most_its_unbound_names() {
    check(
        "
class Cart {
    void Broken() { Missing(1 +); }
//                             ^ CS1525 an expression is expected
    void Unended() { int count = Missing() }
//                               ^ CS0103 nothing named Missing is in scope
//                                        ^ CS1002 `;` is expected
    void Sound() { Missing(); }
//                 ^ CS0103 nothing named Missing is in scope
}",
    );
}

#[test]
fn a_discarded_trial_of_a_lambda_reports_nothing() {
    check(
        "
using System;
class Cart {
    void Run(Func<int, int> measure) { }
    void Run(Func<string, int> measure) { }
    void Test() => Run(text => text.Length);
}",
    );
}
