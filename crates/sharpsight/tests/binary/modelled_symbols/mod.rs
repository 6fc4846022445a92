//! The text that the models of source generators write, with no SDK and no package at hand.

mod json;
mod polysharp;
mod sdk;
mod toolkit;

use sharpsight_project::LoadOptions;
use sharpsight_syntax::ParseOptions;
use sharpsight_vfs::Vfs;
use sharpsight_workspace::{Control, Options, Workspaces};

use crate::harness::{Checkout, project_with_packages};

/// A `net10.0` project with some packages, which are missing, and the file `Code.cs`.
fn with_code(packages: &[(&str, &str)], code: &str) -> Checkout {
    let checkout = Checkout::empty();
    let nullable = "<PropertyGroup><Nullable>enable</Nullable></PropertyGroup>";
    checkout.write("App.csproj", project_with_packages(packages, nullable));
    checkout.write("Code.cs", code);
    checkout
}

/// The path and the text of each modelled file, which must parse.
fn modelled_files(checkout: &Checkout) -> Vec<(String, String)> {
    let options = Options {
        working_directory: checkout.root().to_owned(),
        load: LoadOptions { no_sdk: true, ..LoadOptions::default() },
        ..Options::default()
    };
    let opened = Workspaces::new(Vfs::disk(), options).open(None, &[], &Control::default());
    let snapshot = opened.unwrap().snapshot;
    let mut files = Vec::new();
    for file in snapshot.files().iter().filter(|file| file.derivation.is_some()) {
        let parsed = sharpsight_syntax::parse(file.text.clone(), &ParseOptions::default());
        assert!(parsed.errors().is_empty(), "{:?} in\n{}", parsed.errors(), file.text);
        files.push((file.relative_path.clone(), file.text.to_string()));
    }
    files
}

/// The text of all modelled files, without the `global::` that makes it hard to read.
fn modelled(checkout: &Checkout) -> String {
    let texts = modelled_files(checkout).into_iter().map(|(_, text)| text);
    texts.collect::<String>().replace("global::", "")
}

/// Confirms that the models write sound C# for the code at each word while it is typed.
fn survives_typing(packages: &[(&str, &str)], code: &str) {
    let checkout = with_code(packages, "");
    for (end, _) in code.match_indices([' ', '(']) {
        checkout.write("Code.cs", &code[..=end]);
        modelled_files(&checkout);
    }
    checkout.write("Code.cs", code);
    assert!(!modelled_files(&checkout).is_empty());
}
