//! `move_symbol`, `delete_symbol` and `fix_code`, and the project files that list their sources.

mod deleting;
mod fixing;
mod moving;

use expect_test::expect_file;
use serde_json::Value;

use crate::harness::{Checkout, project};
use crate::snapshot::{cases, check_file};

/// A checkout from a text in which a line `--- path` starts each file. It gets a project if it has none.
fn checkout(files: &str) -> Checkout {
    let checkout = Checkout::empty();
    if !files.contains(".csproj\n") {
        checkout.write("Shop.csproj", project(""));
    }
    for file in files.split("\n--- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        checkout.write(path, format!("{text}\n"));
    }
    checkout
}

fn check_calls(name: &str, checkout: &Checkout, tool: &str, calls: &[Value]) {
    let answers = cases(calls, |&call| checkout.call(tool, call.clone()));
    check_file(&answers, expect_file![format!("../snapshots/reorganizing/{name}.txt")]);
}
