//! The binder against Roslyn's recorded answers for the suite in `conformance/`, with no SDK.

use std::process::Command;

use xtask::compare::{Comparison, parse_rows};
use xtask::conformance::Dump;
use xtask::{files, process, recording};

#[test]
fn bindings_equal_the_recording() {
    check(Dump::Bindings, "differences.txt");
}

#[test]
fn expressions_equal_the_recording() {
    check(Dump::Expressions, "expression-differences.txt");
}

/// `differences` is the file in `conformance/` that lists where we still differ, so that a change
/// in either direction is reviewed. `UPDATE_EXPECT=1` rewrites it.
fn check(dump: Dump, differences: &str) {
    let mut sharpsight = Command::new(env!("CARGO_BIN_EXE_sharpsight"));
    sharpsight.env("SHARPSIGHT_NO_SDK", "1").args(["dump", dump.name()]).arg(recording::solution());
    let ours = process::output("sharpsight", &mut sharpsight).unwrap();
    let roslyn = recording::expand(&recording::committed().unwrap(), dump).unwrap();
    let comparison = Comparison::new(
        &parse_rows("roslyn", &roslyn).unwrap(),
        &parse_rows("ours", &ours).unwrap(),
    );
    let found: String =
        comparison.differences.iter().map(|difference| format!("{difference}\n")).collect();

    let path = recording::solution().with_file_name(differences);
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        files::write(&path, &found).unwrap();
    }
    let known = files::read_text(&path).unwrap().replace("\r\n", "\n");
    assert!(
        found == known,
        "the differences are not those in {}:\n{found}{comparison}",
        path.display()
    );
}
