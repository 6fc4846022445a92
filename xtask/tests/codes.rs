//! Makes `docs/codes.md` from the rules' sources, and holds that page to them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use xtask::files;

const INTRODUCTION: &str = "\
# Diagnostic codes

These are the compiler's diagnostics that [the quick check](checking.md) gives, beside syntax errors and the warnings of
directives. A code that is not here is not checked. Numbers stand without their `CS`. An `[Obsolete]` or `[Experimental]`
symbol with an id of its own is reported under that id. This page is generated from `crates/semantic/src/check/rules`.
";

/// The numbers that follow each `code: Error(` or `code: Warning(` in a source.
fn codes(source: &str, severity: &str) -> BTreeSet<u16> {
    let marker = format!("code: {severity}(");
    source.split(&marker).skip(1).filter_map(|rest| rest.split(')').next()?.parse().ok()).collect()
}

/// The first sentence of a source's header, without a remark in parentheses.
fn topic(source: &str) -> String {
    let header: Vec<_> = source.lines().map_while(|line| line.strip_prefix("//! ")).collect();
    let header = header.join(" ");
    let sentence = header.split(". ").next().unwrap_or_default();
    let sentence = sentence.split(" (the standard").next().unwrap_or_default();
    sentence.trim_end_matches('.').replace('|', "\\|")
}

fn table(rules: &Path, sources: &[&Path]) -> String {
    let mut table = "| Family | Errors | Warnings |\n|---|---|---|\n".to_owned();
    for path in sources {
        let source = files::read_text(&rules.join(path)).unwrap();
        let [errors, warnings] = ["Error", "Warning"].map(|severity| {
            let numbers = codes(&source, severity).into_iter().map(|code| format!("{code:04}"));
            numbers.collect::<Vec<_>>().join(" ")
        });
        if !errors.is_empty() || !warnings.is_empty() {
            writeln!(table, "| {} | {errors} | {warnings} |", topic(&source)).unwrap();
        }
    }
    table
}

#[test]
fn the_code_reference_is_current() {
    let rules = files::repository().join("crates/semantic/src/check/rules");
    let sources = files::walk(&rules, &[]).unwrap();
    let group_of = |path: &Path| {
        let first = path.iter().next().unwrap_or_default().to_string_lossy();
        first.trim_end_matches(".rs").to_owned()
    };
    let groups: BTreeSet<_> = sources.iter().map(|path| group_of(path)).collect();
    let mut page = INTRODUCTION.to_owned();
    for group in groups.iter().filter(|group| *group != "mod") {
        let own = sources.iter().map(AsRef::as_ref).filter(|path| group_of(path) == *group);
        let heading = group[..1].to_uppercase() + &group[1..];
        write!(page, "\n## {heading}\n\n{}", table(&rules, &own.collect::<Vec<_>>())).unwrap();
    }

    let path = files::repository().join("docs/codes.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        files::write(&path, &page).unwrap();
    }
    assert!(page.contains(" 0103 "), "the codes were not found");
    assert!(files::read_text(&path).unwrap() == page, "run this test with UPDATE_DOCS=1");
}
