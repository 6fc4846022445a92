//! What snapshots share, and what they do not.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sharpsight_semantic::{FileId, Usage, Use};
use sharpsight_vfs::Vfs;
use sharpsight_workspace::{Control, Edit, Options, Snapshot, WorkspaceError, Workspaces};
use tempfile::TempDir;

const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFrameworks>net8.0;net9.0</TargetFrameworks></PropertyGroup></Project>"#;

fn checkout() -> (TempDir, Workspaces) {
    let folder = tempfile::Builder::new().prefix("checkout").tempdir().unwrap();
    fs::write(folder.path().join("App.csproj"), PROJECT).unwrap();
    fs::write(folder.path().join("A.cs"), "class A { int One() { return 1; } }").unwrap();
    fs::write(
        folder.path().join("B.cs"),
        "class B {\n#if NET9_0\nint nine;\n#endif\nA Make() => new A(); }",
    )
    .unwrap();
    let options = Options { working_directory: folder.path().to_owned(), ..Options::default() };
    (folder, Workspaces::new(Vfs::disk(), options))
}

fn open(workspaces: &Workspaces) -> Arc<Snapshot> {
    workspaces.open(None, &[], &Control::default()).unwrap().snapshot
}

fn ids<'s>(snapshot: &'s Snapshot, name: &str) -> &'s [FileId] {
    &snapshot.files().iter().find(|file| file.relative_path == name).unwrap().ids
}

fn shares_facts(a: &Snapshot, b: &Snapshot, name: &str) -> bool {
    let facts = |snapshot: &Snapshot| {
        std::ptr::from_ref(snapshot.facts(ids(snapshot, name)[0], 0, &Control::default()).unwrap())
    };
    facts(a) == facts(b)
}

#[test]
fn a_file_is_outlined_once_unless_its_conditions_differ() {
    let (_folder, workspaces) = checkout();
    let snapshot = open(&workspaces);
    let is_shared = |name| {
        std::ptr::eq(
            snapshot.outline(ids(&snapshot, name)[0]),
            snapshot.outline(ids(&snapshot, name)[1]),
        )
    };
    assert!(is_shared("A.cs") && !is_shared("B.cs"));
}

#[test]
fn an_edit_costs_only_what_it_can_affect() {
    let (folder, workspaces) = checkout();
    let first = open(&workspaces);
    fs::write(folder.path().join("notes.txt"), "no input").unwrap();
    assert!(Arc::ptr_eq(&first, &open(&workspaces)));

    fs::write(folder.path().join("A.cs"), "\nclass A { int One() { return 1 + 0; } }").unwrap();
    let second = open(&workspaces);
    assert!(std::ptr::eq(first.model(), second.model()));
    assert!(shares_facts(&first, &second, "B.cs") && !shares_facts(&first, &second, "A.cs"));
    assert!(
        first.source(ids(&first, "A.cs")[0]).text.starts_with("class")
            && first.version() != second.version()
    );

    fs::write(folder.path().join("A.cs"), "class A { long One() { return 1; } }").unwrap();
    let third = open(&workspaces);
    assert!(!std::ptr::eq(second.model(), third.model()) && !shares_facts(&second, &third, "B.cs"));
    assert!(std::ptr::eq(
        first.outline(ids(&first, "B.cs")[0]),
        third.outline(ids(&third, "B.cs")[0])
    ));
}

#[test]
fn an_overlay_equals_the_same_edits_on_disk() {
    let (folder, workspaces) = checkout();
    let (added, deleted) = (folder.path().join("New/C.cs"), folder.path().join("B.cs"));
    let edits = [Edit::text(&added, "class C {}"), Edit::deletion(&deleted)];
    let base = open(&workspaces);
    let overlaid = base.with_edits(&edits, &Control::default()).unwrap();
    assert!(!added.exists() && Arc::ptr_eq(&base, &open(&workspaces)));

    fs::create_dir(added.parent().unwrap()).unwrap();
    fs::write(added, "class C {}").unwrap();
    fs::remove_file(deleted).unwrap();
    assert!(
        overlaid.version() == open(&workspaces).version() && overlaid.version() != base.version()
    );
}

#[test]
fn an_overlay_of_existing_sources_does_not_evaluate_the_projects() {
    let (folder, workspaces) = checkout();
    let base = open(&workspaces);
    // An evaluation would find this file, which the snapshot has not seen.
    fs::write(folder.path().join("Later.cs"), "class Later {}").unwrap();
    let was_evaluated = |edit: Edit| {
        let overlaid = base.with_edits(&[edit], &Control::default()).unwrap();
        overlaid.files().iter().any(|file| file.relative_path == "Later.cs")
    };
    let path = |name: &str| folder.path().join(name);
    assert!(!was_evaluated(Edit::text(&path("A.cs"), "class A { long Two() => 2; }")));
    assert!(!was_evaluated(Edit::bytes(&path("B.cs"), b"class B {}".to_vec())));
    assert!(was_evaluated(Edit::text(&path("C.cs"), "class C {}")));
    assert!(was_evaluated(Edit::deletion(&path("A.cs"))));
    assert!(was_evaluated(Edit::text(&path("App.csproj"), PROJECT)));
}

#[test]
fn an_overlay_of_a_source_that_the_projects_read_evaluates_them() {
    let folder = tempfile::Builder::new().prefix("checkout").tempdir().unwrap();
    let app = folder.path().join("app.cs");
    fs::write(&app, "#:property AssemblyName=Old\nreturn 0;").unwrap();
    let options = Options { solution: Some(app.clone()), ..Options::default() };
    let base = open(&Workspaces::new(Vfs::disk(), options));
    let edit = Edit::text(&app, "#:property AssemblyName=New\nreturn 0;");
    let overlaid = base.with_edits(&[edit], &Control::default()).unwrap();
    assert_eq!(base.solution().compilations[0].assembly_name, "Old");
    assert_eq!(overlaid.solution().compilations[0].assembly_name, "New");
}

#[test]
fn only_the_most_recent_solutions_are_kept() {
    let (folder, workspaces) = checkout();
    let others: Vec<_> = (0..4).map(|_| tempfile::tempdir_in(folder.path()).unwrap()).collect();
    for other in &others {
        fs::write(other.path().join("Other.csproj"), PROJECT).unwrap();
    }
    let first = Arc::downgrade(&open(&workspaces));
    let visit = |folder: &Path| {
        workspaces.open(folder.to_str(), &[], &Control::default()).map(|opened| opened.is_default)
    };
    assert!(others[..3].iter().all(|other| visit(other.path()) == Ok(false)));
    assert!(visit(Path::new("absent.sln")).is_err() && first.upgrade().is_some());
    assert!(visit(others[3].path()).is_ok() && first.upgrade().is_none());
}

#[test]
fn a_cancelled_or_late_call_stops() {
    let (_folder, workspaces) = checkout();
    let (cancelled, late) = (Control::default(), Control::new(Some(Duration::ZERO), |_| {}));
    cancelled.cancel();
    assert_eq!(workspaces.open(None, &[], &cancelled).err(), Some(WorkspaceError::Cancelled));
    assert_eq!(
        workspaces.open(None, &[], &late).err(),
        Some(WorkspaceError::TimedOut(Duration::ZERO))
    );
    let snapshot = open(&workspaces);
    assert!(snapshot.facts(ids(&snapshot, "A.cs")[0], 0, &cancelled).is_err());
}

/// The number of names that were compared, and of those for which less than the whole body was
/// bound.
fn compare_focused_binding(solution: &Path) -> (usize, usize) {
    let options = Options { solution: Some(solution.to_owned()), ..Options::default() };
    let snapshot = open(&Workspaces::new(Vfs::disk(), options));
    let (model, mut names, mut narrowed) = (snapshot.model(), 0, 0);
    for site in snapshot
        .files()
        .iter()
        .filter_map(|file| file.ids.first())
        .flat_map(|&file| snapshot.bodies(file))
    {
        let semantics = snapshot.uncancellable_semantics();
        let whole = semantics.body(site).unwrap().uses(model);
        for at in whole.iter().map(|found| found.site.start) {
            let focused = semantics.body_around(site, &[at]).unwrap().uses(model);
            let here = |uses: &[Use]| {
                Vec::from_iter(uses.iter().filter(|found| found.site.start == at).cloned())
            };
            assert_eq!(
                here(&focused),
                here(&whole),
                "at {at} in {}",
                snapshot.source(site.place.file).relative_path
            );
            names += 1;
            narrowed += usize::from(focused.len() < whole.len());
        }
    }
    (names, narrowed)
}

#[test]
fn a_name_binds_the_same_when_only_the_statements_that_it_needs_are_bound() {
    let (folder, _) = checkout();
    let scopes = "class C { int x; string y; void M(object o) {
        var a = o as string; var b = a.Length; _ = x; var @c = b + 1L; c.ToString();
        if (o is not string s) return; else if (o is int x) x.ToString(); else y.Trim();
        s.Trim(); l: var d = s; d.Trim(); (var e, var f) = (d, c); int.TryParse(e, out var g); G(g);
        switch (f) { case 1: var h = e; break; case 2 when (h = null) == y: h.Trim(); goto l; }
        for (var i = b; i < f; i++) { var y = i; System.Action k = () => y.ToString(); }
        using (var r = new System.IO.StringReader(a)) r.Read();
        const int Two = 2; do { void L() { var z = Two; z.ToString(); } } while (g > Two);
        void G(int n) => a.Trim(); } }";
    fs::write(folder.path().join("C.cs"), scopes).unwrap();
    for solution in [
        folder.path(),
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop/Shop.slnx"),
    ] {
        let (names, narrowed) = compare_focused_binding(solution);
        assert!(narrowed > 50, "{narrowed} of {names}");
    }
}

const LOG: &str = "class Log { public void Put(int n) { } public void Flush() { } }";

/// A solution in which every body has been bound. `Log.cs` has six: its directives, the header of
/// its class, and a header and a block for each method. `Job.cs` has four.
fn bound_checkout() -> (TempDir, Workspaces) {
    let folder = tempfile::Builder::new().prefix("checkout").tempdir().unwrap();
    let project = PROJECT.replace("net8.0;net9.0", "net9.0");
    fs::write(folder.path().join("App.csproj"), project).unwrap();
    fs::write(folder.path().join("Log.cs"), LOG).unwrap();
    fs::write(folder.path().join("Job.cs"), "class Job { void Run(Log log) => log.Put(1); }")
        .unwrap();
    let options = Options { working_directory: folder.path().to_owned(), ..Options::default() };
    let workspaces = Workspaces::new(Vfs::disk(), options);
    assert_eq!(bind_all(&open(&workspaces)), [("Job.cs", 4), ("Log.cs", 6)]);
    (folder, workspaces)
}

/// Asks for the facts of every body, and tells for each file how many had to be bound.
fn bind_all(snapshot: &Snapshot) -> [(&'static str, usize); 2] {
    ["Job.cs", "Log.cs"].map(|name| {
        let (file, before) = (ids(snapshot, name)[0], snapshot.model().bodies_bound());
        for body in 0..snapshot.bodies(file).len() {
            snapshot.facts(file, body, &Control::default()).unwrap();
        }
        (name, snapshot.model().bodies_bound() - before)
    })
}

#[test]
fn nothing_is_bound_again_without_an_edit() {
    let (folder, workspaces) = bound_checkout();
    fs::write(folder.path().join("Log.cs"), LOG).unwrap();
    assert_eq!(bind_all(&open(&workspaces)), [("Job.cs", 0), ("Log.cs", 0)]);
}

#[test]
fn an_edit_to_a_body_binds_only_its_file_again() {
    let (folder, workspaces) = bound_checkout();
    fs::write(folder.path().join("Log.cs"), LOG.replace("n) { }", "n) { Flush(); }")).unwrap();
    assert_eq!(bind_all(&open(&workspaces)), [("Job.cs", 0), ("Log.cs", 6)]);
}

#[test]
fn an_edit_to_a_declaration_binds_every_file_again() {
    let (folder, workspaces) = bound_checkout();
    fs::write(folder.path().join("Log.cs"), LOG.replace("int n", "long n")).unwrap();
    assert_eq!(bind_all(&open(&workspaces)), [("Job.cs", 4), ("Log.cs", 6)]);
}

#[test]
fn an_edit_to_a_doc_comment_binds_only_its_file_again() {
    let (folder, workspaces) = bound_checkout();
    // A comment that names something is one more body.
    let edits: [(&str, usize, &[&str]); 4] = [
        ("/// <see cref=\"Put\"/>\n", 7, &["M:Log.Put(System.Int32)"]),
        ("/// <see cref=\"Flush\"/> <see cref=\"Job\"/>\n", 7, &["M:Log.Flush", "T:Job"]),
        ("/** Only prose. */", 6, &[]),
        ("", 6, &[]),
    ];
    for (comment, bodies, targets) in edits {
        fs::write(folder.path().join("Log.cs"), format!("{comment}{LOG}")).unwrap();
        let snapshot = open(&workspaces);
        assert_eq!(bind_all(&snapshot), [("Job.cs", 0), ("Log.cs", bodies)], "after {comment}");
        assert_eq!(cref_targets(&snapshot, "Log.cs"), targets, "after {comment}");
    }
}

fn cref_targets(snapshot: &Snapshot, name: &str) -> Vec<String> {
    let file = ids(snapshot, name)[0];
    let mut targets = Vec::new();
    for body in 0..snapshot.bodies(file).len() {
        for found in &snapshot.facts(file, body, &Control::default()).unwrap().uses {
            if let (Usage::Doc, Ok(symbol)) = (found.usage, &found.target) {
                targets.extend(snapshot.model().doc_id(*symbol));
            }
        }
    }
    targets
}

#[test]
fn searches_bind_a_body_at_most_twice() {
    let (folder, workspaces) = bound_checkout();
    let text = "class Job { void Run(Log log) { log.Put(1); log.Flush(); log.ToString(); } }";
    fs::write(folder.path().join("Job.cs"), text).unwrap();
    let snapshot = open(&workspaces);
    let file = ids(&snapshot, "Job.cs")[0];
    let block = snapshot.bodies(file).len() - 1;
    let bound = ["Put", "Put", "Flush", "ToString"].map(|name| {
        let (focus, before) = ([text.find(name).unwrap() as u32], snapshot.model().bodies_bound());
        snapshot.facts_around(file, block, Some(&focus), &Control::default()).unwrap();
        snapshot.model().bodies_bound() - before
    });
    assert_eq!(bound, [1, 0, 1, 0]);
}
