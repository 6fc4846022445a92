//! Which solution a folder leads to.

use super::*;

/// The choice, then the others; or the error's code.
fn discover(fixture: &str, start: &str) -> Vec<String> {
    let options = LoadOptions {
        environment: [("HOME".to_owned(), path::to_slashes(&root().join("home/me")))].into(),
        ..options()
    };
    match crate::discover(&Vfs::in_memory(overlay(fixture)), &path::join(&root(), start), &options)
    {
        Ok(found) => [found.path]
            .iter()
            .chain(&found.others)
            .map(|file| path::relative(&root(), file))
            .collect(),
        Err(error) => vec![error.code.to_owned()],
    }
}

#[test]
fn the_solution_with_the_most_projects_wins_and_the_rest_are_named() {
    let fixture = r#"
//- a/A.Tests.slnx
<Solution><Project Path="T.csproj" /><Project Path="X.esproj" /><Project Path="Y.esproj" /></Solution>
//- a/Main.slnx
<Solution><Project Path="T.csproj" /><Project Path="A.csproj" /></Solution>
//- a/A.slnf
//- a/src/App/Main.cs"#;
    assert_eq!(discover(fixture, "a/src/App"), ["a/Main.slnx", "a/A.Tests.slnx", "a/A.slnf"]);
    assert_eq!(
        discover("//- a/B.slnx\n//- a/D.sln\n//- a/C.sln", "a"),
        ["a/C.sln", "a/D.sln", "a/B.slnx"]
    );
}

#[test]
fn the_search_goes_up_first_and_then_breadth_first_down() {
    assert_eq!(discover("//- a/Up.sln\n//- a/b/c/Down.sln", "a/b"), ["a/Up.sln"]);
    let fixture = "//- a/b/c/Deep.sln\n//- a/src/Only.slnx\n//- a/bin/X.sln\n//- a/.git/X.sln\n//- a/node_modules/X.sln";
    assert_eq!(discover(fixture, "a"), ["a/src/Only.slnx"]);
}

#[test]
fn a_worktree_never_takes_the_solution_of_the_checkout_around_it() {
    let fixture = "//- a/Main.sln\n//- a/.trees/x/.git\n//- a/.trees/x/src/Own.sln";
    assert_eq!(discover(fixture, "a/.trees/x"), ["a/.trees/x/src/Own.sln"]);
}

#[test]
fn without_a_solution_it_is_the_enclosing_project_or_the_folder() {
    assert_eq!(discover("//- a/App.csproj\n//- a/Sub/One.cs", "a/Sub"), ["a"]);
    assert_eq!(discover("//- a/Sub/One.cs", "a"), ["a"]);
    assert_eq!(discover("//- a/notes.txt", "a"), ["solution_not_found"]);
}

#[test]
fn home_and_the_drive_are_never_searched() {
    for start in ["home/me", "home", "/"] {
        assert_eq!(discover("//- home/me/code/App.sln", start), ["solution_not_found"]);
    }
    assert_eq!(
        discover("//- home/me/Stray.sln\n//- home/me/code/src/App.sln", "home/me/code"),
        ["home/me/code/src/App.sln"]
    );
}
